// The number of values that a digit takes.
export const RADIX: u32 = 256u;
