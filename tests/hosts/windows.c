#include "system.h"

#include <stdint.h>
#include <windows.h>

#include <shellapi.h>
#include <tlhelp32.h>

#ifdef _MSC_VER
#pragma comment(lib, "shell32")
#endif

holdings current_holdings(void) {
    holdings held = {0, 0, 0, 0};
    THREADENTRY32 thread = {.dwSize = sizeof thread};
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    for (BOOL more = Thread32First(snapshot, &thread); more; more = Thread32Next(snapshot, &thread)) {
        held.threads += thread.th32OwnerProcessID == GetCurrentProcessId();
    }
    CloseHandle(snapshot);
    // Wine's GetProcessHandleCount always says 0. Handles are small multiples of four.
    for (uintptr_t handle = 4; handle < 4096; handle += 4) {
        DWORD flags;
        held.descriptors += GetHandleInformation((HANDLE)handle, &flags) != 0;
    }
    return held;
}

int has_child(void) {
    int found = 0;
    PROCESSENTRY32W process = {.dwSize = sizeof process};
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    for (BOOL more = Process32FirstW(snapshot, &process); more; more = Process32NextW(snapshot, &process)) {
        int is_child = process.th32ParentProcessID == GetCurrentProcessId();
        found |= is_child && lstrcmpiW(process.szExeFile, L"hostile-agent.exe") == 0;
    }
    CloseHandle(snapshot);
    return found;
}

// This also puts the host in a job, as launchers and build tools do, so that the agent's job is a nested one.
void cap_memory(size_t megabytes) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.ProcessMemoryLimit = megabytes << 20};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY;
    REQUIRE(SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits));
    REQUIRE(AssignProcessToJobObject(job, GetCurrentProcess()));
}

long long now_ms(void) { return (long long)GetTickCount64(); }

void pause_ms(unsigned milliseconds) { Sleep(milliseconds); }

void die(void) { TerminateProcess(GetCurrentProcess(), 9); }

static void (*thread_work)(int);

static DWORD WINAPI thread_main(void *index) {
    thread_work((int)(intptr_t)index);
    return 0;
}

void run_threads(void (*work)(int), int count) {
    HANDLE threads[16];
    thread_work = work;
    for (intptr_t i = 0; i < count; i++) threads[i] = CreateThread(NULL, 0, thread_main, (void *)i, 0, NULL);
    for (int i = 0; i < count; i++) {
        REQUIRE(WaitForSingleObject(threads[i], INFINITE) == WAIT_OBJECT_0 && CloseHandle(threads[i]));
    }
}

// `argv` is in the system's code page, which loses letters.
const char *argument(char **argv, int index) {
    static char texts[8][4096];
    int count;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    (void)argv;
    REQUIRE(WideCharToMultiByte(CP_UTF8, 0, wide[index], -1, texts[index], sizeof texts[index], NULL, NULL));
    LocalFree(wide);
    return texts[index];
}

void *load_library(const char *path) {
    wchar_t wide[4096];
    return MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, 4096) ? LoadLibraryW(wide) : NULL;
}

function find_function(void *library, const char *name) {
    FARPROC found = GetProcAddress(library, name);
    REQUIRE(found);
    return (function)found;
}

void unload_library(void *library) { REQUIRE(FreeLibrary(library)); }
