// Rust's standard library takes its random numbers from ProcessPrng, which every supported Windows has and Wine 8
// lacks. This goes into the test installation only, so that the DLL under test is the ordinary build.

#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T length) {
    return length <= MAXDWORD && RtlGenRandom(buffer, (ULONG)length);
}
