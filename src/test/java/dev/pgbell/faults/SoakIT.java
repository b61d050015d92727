package dev.pgbell.faults;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

class SoakIT {
  private static final Logger LOG = LoggerFactory.getLogger(SoakIT.class);

  @Test
  void everyKindOfFaultHeals() {
    List<Mishap> oneOfEach = List.of(Mishap.values());
    LOG.info(Soak.run(oneOfEach, oneOfEach.size(), 1, LOG::info));
  }
}
