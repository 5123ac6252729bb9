// Poses as wgpu-native 25.
unsigned wgpuGetVersion(void) { return 25u << 24; }
