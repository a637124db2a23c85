#define _GNU_SOURCE
#include "system.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#ifdef __linux__
#include <malloc.h>
#endif

static long count_entries(const char *path) {
    long count = 0;
    DIR *folder = opendir(path);
    REQUIRE(folder);
    for (struct dirent *entry; (entry = readdir(folder));) count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

holdings current_holdings(void) {
    holdings held = {0, 0, 0, 0};
    held.descriptors = count_entries("/dev/fd");
#ifdef __linux__
    held.threads = count_entries("/proc/self/task");
#ifndef SANITIZED
    struct mallinfo2 heap = mallinfo2();
    FILE *maps = fopen("/proc/self/maps", "r");
    REQUIRE(maps);
    for (int byte; (byte = getc(maps)) != EOF;) held.mappings += byte == '\n';
    fclose(maps);
    held.heap_bytes = (long)(heap.uordblks + heap.hblkhd);
#endif
#endif
    return held;
}

int has_child(void) {
    siginfo_t status;
    return waitid(P_ALL, 0, &status, WEXITED | WNOHANG | WNOWAIT) == 0;
}

#ifdef SANITIZED
// A sanitizer reserves terabytes of addresses, so it has to keep the cap itself.
const char *__asan_default_options(void) { return "hard_rss_limit_mb=4096"; }
const char *__tsan_default_options(void) { return "hard_rss_limit_mb=4096:halt_on_error=1:atexit_sleep_ms=0"; }
void cap_memory(size_t megabytes) { (void)megabytes; }
#else
void cap_memory(size_t megabytes) {
    struct rlimit limit = {megabytes << 20, megabytes << 20};
    // macOS refuses a limit below the addresses that it has already reserved.
    REQUIRE(setrlimit(RLIMIT_DATA, &limit) == 0 || errno == EINVAL);
}
#endif

long long now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

void pause_ms(unsigned milliseconds) {
    struct timespec left = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    while (nanosleep(&left, &left) != 0) continue;
}

void die(void) { raise(SIGKILL); }

static void (*thread_work)(int);

static void *thread_main(void *index) {
    thread_work((int)(intptr_t)index);
    return NULL;
}

void run_threads(void (*work)(int), int count) {
    pthread_t threads[16];
    thread_work = work;
    for (intptr_t i = 0; i < count; i++) REQUIRE(pthread_create(&threads[i], NULL, thread_main, (void *)i) == 0);
    for (int i = 0; i < count; i++) REQUIRE(pthread_join(threads[i], NULL) == 0);
}

const char *argument(char **argv, int index) { return argv[index]; }

void *load_library(const char *path) { return dlopen(path, RTLD_NOW); }

function find_function(void *library, const char *name) {
    void *address = dlsym(library, name);
    function found;
    REQUIRE(address);
    memcpy(&found, &address, sizeof found);
    return found;
}

void unload_library(void *library) { REQUIRE(dlclose(library) == 0); }
