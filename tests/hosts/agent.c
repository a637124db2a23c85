// The least of an ACP agent, quick enough to start a thousand times. A word in the prompt says what a turn does, and
// an argument how it misbehaves outside turns. It relies on the library writing compact JSON, `id` before `params`.

#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <windows.h>
#define sleep(seconds) Sleep(1000 * (seconds))
#else
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>
#endif

// Longer than any test, so that only the library can have ended us; short enough to tidy up after a failed one.
enum { LINGER_SECONDS = 300 };

static char line[1 << 20];
static char turn_id[64];
static char session_request[4096];

static int has(const char *text) { return strstr(line, text) != NULL; }

static void linger(void) {
    fflush(stdout);
    sleep(LINGER_SECONDS);
    exit(0);
}

static void reply(const char *id, const char *result) {
    printf("{\"jsonrpc\":\"2.0\",\"id\":%s,\"result\":%s}\n", id, result);
}

static void say(const char *text) {
    printf("{\"jsonrpc\":\"2.0\",\"method\":\"session/update\",\"params\":{\"sessionId\":\"s\",\"update\":{"
           "\"sessionUpdate\":\"agent_message_chunk\",\"content\":{\"type\":\"text\",\"text\":\"%s\"}}}}\n",
           text);
}

static void ask(void) {
    puts("{\"jsonrpc\":\"2.0\",\"id\":\"asked\",\"method\":\"session/request_permission\",\"params\":{"
         "\"sessionId\":\"s\",\"toolCall\":{\"toolCallId\":\"t\",\"title\":\"make\"},"
         "\"options\":[{\"optionId\":\"yes\",\"kind\":\"allow_once\",\"name\":\"Yes\"}]}}");
}

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0) exit(2);
}

#ifdef _WIN32

static void report_inheritance(void) {
    if (GetConsoleWindow()) say("a console window; ");
}

static void start_children(void) {
    char program[MAX_PATH];
    // Windows refuses to delete this file while any of the family has it open.
    if (!fopen("alive", "w")) exit(2);
    GetModuleFileNameA(NULL, program, sizeof program);
    if (_spawnl(_P_NOWAIT, program, "agent", "linger", NULL) == -1) exit(2);
    if (_spawnl(_P_DETACH, program, "agent", "linger", NULL) == -1) exit(2);
}

#else

static void report_inheritance(void) {
    char text[64];
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        int ignored = sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
        snprintf(text, sizeof text, "signal %d; ", number);
        if (ignored || sigismember(&blocked, number) == 1) say(text);
    }
    for (int descriptor = 3; descriptor < 1024; descriptor++) {
        snprintf(text, sizeof text, "descriptor %d; ", descriptor);
        if (fcntl(descriptor, F_GETFD) != -1) say(text);
    }
}

// One in our group, one in a group of its own, and one in a session of its own. All ignore SIGTERM.
static void start_children(void) {
    signal(SIGTERM, SIG_IGN);
    fflush(stdout);
    for (int kind = 0; kind < 3; kind++) {
        pid_t child = fork();
        if (child < 0) exit(2);
        if (child > 0) continue;
        if (kind == 1) setpgid(0, 0);
        if (kind == 2) setsid();
        linger();
    }
}

#endif

// Returns whether the turn is over.
static int take_turn(void) {
    const char *flood = strstr(line, "@flood ");
    if (has("@die")) exit(42);
    if (has("@children")) start_children();
    if (has("@edit")) write_file("Door.cpp", "edited\n");
    if (has("@report")) {
        report_inheritance();
        write_file("session-request.json", session_request);
    }
    if (has("@deaf")) {
        fclose(stdin);
        ask();
        linger();
    }
    if (has("@ask")) {
        ask();
        return 0;
    }
    for (long word = 0, words = flood ? atol(flood + 7) : 0; word < words; word++) {
        char text[32];
        snprintf(text, sizeof text, "word %ld\\n", word);
        say(text);
    }
    if (!flood) say("ok\\n");
    return !has("@hang");
}

static void serve(const char *mode) {
    char id[sizeof turn_id] = "";
    const char *field = strstr(line, "\"id\":");
    int turn_is_over = 0;
    if (field) sscanf(field + 5, "%63[^,}]", id);
    if (has("\"method\":\"initialize\"")) {
        if (strcmp(mode, "no-initialize") == 0) return;
        reply(id, "{\"protocolVersion\":1,\"agentCapabilities\":{\"promptCapabilities\":{\"image\":true},"
                  "\"sessionCapabilities\":{\"list\":{}}},\"authMethods\":[{\"id\":\"key\",\"name\":\"Key\"}]}");
    } else if (has("\"method\":\"session/new\"")) {
        snprintf(session_request, sizeof session_request, "%.4000s", line);
        if (strcmp(mode, "no-login") == 0) {
            printf("{\"jsonrpc\":\"2.0\",\"id\":%s,\"error\":{\"code\":-32000,\"message\":\"Log in\"}}\n", id);
        } else if (strcmp(mode, "no-session") != 0) {
            reply(id, "{\"sessionId\":\"s\"}");
        }
    } else if (has("\"method\":\"session/list\"")) {
        reply(id, "{\"sessions\":[]}");
    } else if (has("\"method\":\"session/prompt\"")) {
        strcpy(turn_id, id);
        turn_is_over = take_turn();
    } else if (has("\"method\":")) {
        if (*id) printf("{\"jsonrpc\":\"2.0\",\"id\":%s,\"error\":{\"code\":-32601,\"message\":\"No\"}}\n", id);
    } else {
        turn_is_over = has("\"asked\"");
    }
    if (turn_is_over) reply(turn_id, "{\"stopReason\":\"end_turn\"}");
}

int main(int argc, char **argv) {
    const char *mode = argc > 1 ? argv[1] : "polite";
#ifdef _WIN32
    if (strcmp(mode, "has-window") == 0) return GetConsoleWindow() != NULL;
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    if (strcmp(mode, "linger") == 0) linger();
    setvbuf(stdout, NULL, _IOFBF, 1 << 16);
    while (fgets(line, sizeof line, stdin)) {
        serve(mode);
        fflush(stdout);
    }
    if (strcmp(mode, "polite") != 0) linger();
    return 0;
}
