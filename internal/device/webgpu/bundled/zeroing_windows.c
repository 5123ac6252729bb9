//go:build cgo && (amd64 || arm64)

// On D3D12 the bundled wgpu has one thread zero each workgroup array, in a statement
// that Microsoft's compiler unrolls for minutes (wgpu issue 4592). It has no switch
// for that, and no kernel of ours needs it. So this stands in for the compiler's
// entry point, and blanks those statements. Other users' shaders pass unchanged.

#include <stdlib.h>
#include <string.h>
#include <windows.h>

extern _Thread_local int lanesort_creating; // this thread is inside a call of ours

typedef HRESULT WINAPI compiler(const void *hlsl, SIZE_T bytes, const char *name, const void *defines, void *include,
	const char *entry, const char *target, UINT flags, UINT effect_flags, void **code, void **errors);

static void blank_zeroing(char *hlsl) {
	static const char opening[] = "if (all(__local_invocation_id == uint3(0u, 0u, 0u))) {";
	char *start = strstr(hlsl, opening), *end = start ? strstr(start, "\n    }") : NULL;
	if (!end) return;
	for (char *c = start + strlen(opening); c < end; c++) {
		if (*c != '\n') *c = ' '; // so that messages keep their line numbers
	}
}

HRESULT WINAPI D3DCompile(const void *hlsl, SIZE_T bytes, const char *name, const void *defines, void *include,
	const char *entry, const char *target, UINT flags, UINT effect_flags, void **code, void **errors) {
	static HMODULE _Atomic library;
	if (!library) library = LoadLibraryA("d3dcompiler_47.dll");
	compiler *compile = library ? (compiler *)(void *)GetProcAddress(library, "D3DCompile") : NULL;
	if (!compile) return E_NOINTERFACE;
	// Without labels, wgpu passes a dangling pointer for the name.
	if (lanesort_creating) name = NULL;
	char *copy = lanesort_creating ? calloc(bytes + 1, 1) : NULL;
	if (copy) blank_zeroing(memcpy(copy, hlsl, bytes));
	HRESULT result = compile(copy ? copy : hlsl, bytes, name, defines, include, entry, target, flags, effect_flags, code, errors);
	free(copy);
	return result;
}
