// fxc FILE: compiles HLSL with the d3dcompiler_47.dll beside it, for wgpu's target
// and with its flags. It prints the processor time in seconds, or the errors.
#define COBJMACROS
#include <d3dcompiler.h>
#include <stdio.h>
#include <windows.h>

int main(int argc, char **argv) {
  static char source[8 << 20];
  size_t bytes = fread(source, 1, sizeof source, fopen(argv[1], "rb"));
  pD3DCompile compile = (pD3DCompile)GetProcAddress(LoadLibraryA("d3dcompiler_47.dll"), "D3DCompile");
  ID3DBlob *code, *errors = NULL;
  if (FAILED(compile(source, bytes, argv[1], NULL, NULL, "main", "cs_5_1", D3DCOMPILE_ENABLE_STRICTNESS, 0, &code, &errors))) {
    if (errors) printf("%s", (char *)ID3D10Blob_GetBufferPointer(errors));
    return 1;
  }
  FILETIME unused, user;
  GetThreadTimes(GetCurrentThread(), &unused, &unused, &unused, &user);
  printf("%.1f", (user.dwHighDateTime * 0x1p32 + user.dwLowDateTime) / 1e7);
}
