// What the hosts need from the operating system: unix.c and windows.c each provide it.

#ifndef SYSTEM_H
#define SYSTEM_H

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))

static inline void fail(const char *file, int line, const char *what) {
    fprintf(stderr, "%s:%d: expected %s\n", file, line, what);
    _Exit(1);
}

// What the process holds. A count that this system cannot give is 0.
typedef struct {
    long threads;
    long descriptors;
    long heap_bytes;
    long mappings;
} holdings;

holdings current_holdings(void);
// Counts a child that has exited and was not collected.
int has_child(void);
void cap_memory(size_t megabytes);
long long now_ms(void);
void pause_ms(unsigned milliseconds);
// Ends this process with no chance to clean up.
void die(void);
// Runs `work` on `count` threads at once, at most 16, each with its index, and waits until they have exited.
void run_threads(void (*work)(int), int count);
// An argument of the program, as UTF-8.
const char *argument(char **argv, int index);

// Less than the test's own limit, so that a hang is reported with its place.
enum { PATIENCE_MS = 90000 };

#define EVENTUALLY(condition) \
    for (long long since = now_ms(); !(condition); pause_ms(1)) \
    now_ms() - since < PATIENCE_MS ? (void)0 : fail(__FILE__, __LINE__, #condition)

typedef void (*function)(void);
void *load_library(const char *path);
function find_function(void *library, const char *name);
void unload_library(void *library);

#endif
