// Stands in for d3dcompiler_47.dll. It saves the HLSL that it is handed, and fails.
#include <stdio.h>
#include <windows.h>

__declspec(dllexport) HRESULT WINAPI D3DCompile(const void *source, SIZE_T bytes) {
  FILE *file = fopen("saved.hlsl", "wb");
  fwrite(source, 1, bytes, file);
  fclose(file);
  return E_FAIL;
}
