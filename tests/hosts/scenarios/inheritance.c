// Hosts whose own state must neither reach the agent nor be changed by the library.

#define _GNU_SOURCE
#include "host.h"

#include <string.h>

static void require_clean_agent(host *self) {
    converse(self, "@report");
    if (strcmp(self->said, "ok\n") != 0) fail(__FILE__, __LINE__, self->said);
}

// The test reads what this leaves in the project.
void report_and_undo(void) {
    host self = start_idle("polite");
    require_clean_agent(&self);
    converse(&self, "@edit");
    REQUIRE(outcome(&self, acp_undo(self.client, self.change_set, acp_cstr("Door.cpp"))) == ACP_STATUS_OK);
    acp_destroy(self.client);
}

#ifdef _WIN32

#include <windows.h>

void no_console_window(void) {
    // Like the editor, which has no console to share. A child started in the plain way then opens a window.
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION plain;
    DWORD has_window = 0;
    char command[] = "agent has-window";
    FreeConsole();
    REQUIRE(CreateProcessA(agent_program, command, NULL, NULL, FALSE, 0, NULL, NULL, &startup, &plain));
    WaitForSingleObject(plain.hProcess, INFINITE);
    REQUIRE(GetExitCodeProcess(plain.hProcess, &has_window) && has_window);

    host self = start_idle("polite");
    require_clean_agent(&self);
    acp_destroy(self.client);
}

void inheritable_handles(void) {
    SECURITY_ATTRIBUTES inheritable = {sizeof inheritable, NULL, TRUE};
    HANDLE reader, writer;
    REQUIRE(CreatePipe(&reader, &writer, &inheritable, 0));
    host self = start_idle("polite");
    CloseHandle(writer);
    // A copy in the agent would keep the pipe open.
    REQUIRE(!PeekNamedPipe(reader, NULL, 0, NULL, NULL, NULL) && GetLastError() == ERROR_BROKEN_PIPE);
    acp_destroy(self.client);
}

#else

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

// Signal handlers, the signal mask, the working directory and the environment, as text. The caller frees it.
static char *process_state(void) {
    char *state, folder[4096];
    size_t length;
    sigset_t blocked;
    FILE *text = open_memstream(&state, &length);
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) != 0) continue;
        fprintf(text, "%d %jx %d\n", number, (uintmax_t)(uintptr_t)action.sa_handler, sigismember(&blocked, number));
    }
    REQUIRE(getcwd(folder, sizeof folder));
    fputs(folder, text);
    for (char **variable = environ; *variable; variable++) fputs(*variable, text);
    fclose(text);
    return state;
}

static void require_state(char *before) {
    char *after = process_state();
    REQUIRE(strcmp(before, after) == 0);
    free(before);
    free(after);
}

void ignored_signals(void) {
    sigset_t blocked;
    signal(SIGCHLD, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
#ifdef SIGPWR
    signal(SIGPWR, SIG_IGN);
#endif
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    REQUIRE(dup(2) > 2 && dup2(2, 200) == 200);
    char *before = process_state();

    host self = start_idle("stubborn");
    require_clean_agent(&self);
    REQUIRE(outcome(&self, prompt(&self, "@die")) == ACP_STATUS_AGENT_FAILED);
    AWAIT(&self, self.agent == ACP_AGENT_FAILED);
    REQUIRE(strstr(self.problem, "an unknown status"));
    REQUIRE(outcome(&self, acp_restart(self.client)) == ACP_STATUS_OK);
    converse(&self, "@children");
    acp_destroy(self.client);
    require_state(before);
    // The leak check at exit waits for a child of its own.
    signal(SIGCHLD, SIG_DFL);
}

void default_sigpipe(void) {
    signal(SIGPIPE, SIG_DFL);
    char *before = process_state();
    host self = start_idle("polite");
    prompt(&self, "@deaf");
    AWAIT(&self, self.permission);
    REQUIRE(acp_respond_permission(self.client, self.permission, 0) > 0);
    AWAIT(&self, self.agent == ACP_AGENT_FAILED);
    acp_destroy(self.client);
    require_state(before);
}

static void collect_any_child(int number) {
    int saved = errno;
    while (number == SIGCHLD && waitpid(-1, NULL, WNOHANG) > 0) continue;
    errno = saved;
}

// A profiler's timer interrupts the library's system calls, and a handler takes every child's status.
void busy_signal_handlers(void) {
    struct sigaction action = {.sa_handler = collect_any_child};
    struct itimerval timer = {{0, 500}, {0, 500}};
    sigset_t alarm_only;
    REQUIRE(sigaction(SIGCHLD, &action, NULL) == 0 && sigaction(SIGALRM, &action, NULL) == 0);
    REQUIRE(setitimer(ITIMER_REAL, &timer, NULL) == 0);
    host self = start_with(usual_config(), "stubborn");
    // From here on, only the library's threads can take the signal.
    sigemptyset(&alarm_only);
    sigaddset(&alarm_only, SIGALRM);
    sigprocmask(SIG_BLOCK, &alarm_only, NULL);

    converse(&self, "@flood 5000");
    REQUIRE(self.said_hash == flood_hash(5000));
    REQUIRE(outcome(&self, prompt(&self, "@die")) == ACP_STATUS_AGENT_FAILED);
    REQUIRE(outcome(&self, acp_restart(self.client)) == ACP_STATUS_OK);
    converse(&self, "@children");
    acp_destroy(self.client);
    signal(SIGCHLD, SIG_DFL);
}

void closed_standard_streams(void) {
    REQUIRE(close(0) == 0 && close(1) == 0);
    host self = start_idle("polite");
    require_clean_agent(&self);
    // What such a host prints must not land in one of the agent's pipes.
    for (int descriptor = 0; descriptor < 2; descriptor++) {
        struct stat status;
        REQUIRE(fstat(descriptor, &status) != 0 || !S_ISFIFO(status.st_mode));
    }
    acp_destroy(self.client);
}

static long faults_from_writing(volatile char *memory, size_t bytes) {
    struct rusage before, after;
    getrusage(RUSAGE_SELF, &before);
    for (size_t offset = 0; offset < bytes; offset += 4096) memory[offset] = 1;
    getrusage(RUSAGE_SELF, &after);
    return after.ru_minflt - before.ru_minflt;
}

// A fork write-protects every page, so afterwards each one faults again on its first write.
void two_gigabytes(void) {
    size_t bytes = (size_t)2 << 30;
    char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    REQUIRE(memory != MAP_FAILED);
    long first_faults = faults_from_writing(memory, bytes);
    host self = start_idle("polite");
    converse(&self, "hello");
    acp_destroy(self.client);
    REQUIRE(faults_from_writing(memory, bytes) < first_faults / 2);
}

#endif
