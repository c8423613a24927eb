package flang.runtime;

/** Bounds one call: the calls that ordinary recursive functions make, and how deeply calls nest. */
public record Limits(long steps, int depth) {}
