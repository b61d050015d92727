package dev.pgbell.config;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads the small text files that users hand over: secrets and lists of ids. */
public final class TextFiles {
  private TextFiles() {}

  /** Opens text in UTF-8, or in the encoding that its byte-order mark names. */
  public static BufferedReader open(Path file) throws IOException {
    return new BufferedReader(new UnicodeReader(Files.newInputStream(file)));
  }

  static String read(Path file) {
    try (BufferedReader reader = open(file)) {
      StringWriter text = new StringWriter();
      reader.transferTo(text);
      return text.toString();
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  public static InvalidInputException unreadable(Path file, IOException cause) {
    return new InvalidInputException(
        file
            + switch (cause) {
              case NoSuchFileException _ -> " does not exist. Check the name.";
              case CharacterCodingException _ -> " is not UTF-8 text. Save it as UTF-8.";
              case AccessDeniedException _ -> " cannot be read: permission denied.";
              default -> " cannot be read: " + cause.getMessage() + ".";
            });
  }
}
