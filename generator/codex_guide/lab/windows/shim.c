/* Two things that Rust programs need and Wine 8 lacks, as bcryptprimitives.dll. */

#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *data, SIZE_T size) {
    return RtlGenRandom(data, (ULONG)size);
}

/* Rust unlocks twice, and expects Windows' error for a range that is not locked. */
static BOOL WINAPI unlock_as_windows_does(HANDLE file, DWORD a, DWORD b, DWORD c, DWORD d) {
    BOOL is_done = UnlockFile(file, a, b, c, d);
    if (!is_done && GetLastError() == ERROR_LOCK_VIOLATION) SetLastError(ERROR_NOT_LOCKED);
    return is_done;
}

static void redirect_import(void *from, void *to) {
    BYTE *program = (BYTE *)GetModuleHandleW(NULL);
    IMAGE_NT_HEADERS *headers = (void *)(program + ((IMAGE_DOS_HEADER *)program)->e_lfanew);
    IMAGE_DATA_DIRECTORY table = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IAT];
    void **imports = (void **)(program + table.VirtualAddress);
    for (DWORD index = 0; index < table.Size / sizeof(void *); index++) {
        if (imports[index] != from) continue;
        DWORD protection;
        VirtualProtect(&imports[index], sizeof(void *), PAGE_READWRITE, &protection);
        imports[index] = to;
        VirtualProtect(&imports[index], sizeof(void *), protection, &protection);
    }
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD event, void *reserved) {
    if (event == DLL_PROCESS_ATTACH) {
        void *unlock = GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "UnlockFile");
        redirect_import(unlock, unlock_as_windows_does);
    }
    return TRUE;
}
