package dev.pgbell.documents;

import dev.pgbell.testing.Servers;

class TypesIT extends TypesContract {
  @Override
  Servers servers() {
    return Servers.shared();
  }
}
