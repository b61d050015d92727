package dev.pgbell.spi;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a sink holds under one index name.
 *
 * @param owned our generations by number, each with an identity that changes if it is replaced
 * @param serving those of our generations that the name leads to
 * @param highestNumber the highest generation number in use, whoever owns it
 * @param stranger what holds the name, if something that is not ours does
 */
public record Inventory(
    Map<Integer, String> owned,
    Set<Integer> serving,
    int highestNumber,
    @Nullable String stranger) {}
