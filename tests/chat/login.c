#include "login.h"

#include <ctype.h>
#include <string.h>

#include "styled.h"

static const struct {
    // `before_quote` keeps a quote inside a quoted word.
    const char *before_quote, *change_folder, *then, *variable, *after_variable, *run;
    // Whether U+2018 to U+201B end a quoted word too.
    bool has_curly_quotes;
} SHELL =
#ifdef _WIN32
    {"'", "Set-Location -LiteralPath ", "; ", "$env:", "; ", "& ", true};
#else
    {"'\\'", "cd ", " && ", "", " ", "", false};
#endif

static void put_word(buffer *out, acp_str word, bool must_quote) {
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./";
    if (!must_quote && word.len && strspn(word.ptr, plain) == word.len) {
        put_str(out, word);
        return;
    }
    put(out, "'");
    for (size_t at = 0; at < word.len;) {
        size_t start = at;
        uint32_t code = str_next_char(word, &at);
        if (code == '\'' || (SHELL.has_curly_quotes && code >= 0x2018 && code <= 0x201B)) put(out, SHELL.before_quote);
        put_str(out, str_slice(word, start, at));
    }
    put(out, "'");
}

static bool is_users_secret(acp_pair variable, const acp_config *config) {
    static const char *const words[] = {"KEY", "TOKEN", "SECRET", "PASS", "CREDENTIAL", "AUTH"};
    bool is_users = false, has_secret_name = false;
    for (size_t i = 0; i < config->secret_count; i++) {
        if (config->secrets[i].len && strstr(variable.value.ptr, config->secrets[i].ptr)) return true;
    }
    for (size_t i = 0; i < config->env_count; i++) is_users |= str_equal(config->env[i].value, variable.value);
    buffer name = {0};
    for (size_t i = 0; i < variable.name.len; i++)
        put_format(&name, "%c", toupper((unsigned char)variable.name.ptr[i]));
    for (size_t i = 0; i < COUNT_OF(words); i++) has_secret_name |= strstr(str_of(&name).ptr, words[i]) != NULL;
    buffer_free(&name);
    return is_users && has_secret_name;
}

static void put_login_command(buffer *out, const acp_login_method *method, const acp_config *config) {
    buffer command = {0};
    if (method->cwd.len) {
        put(&command, SHELL.change_folder);
        put_word(&command, method->cwd, false);
        put(&command, SHELL.then);
    }
    for (size_t i = 0; i < method->env_count; i++) {
        acp_pair variable = method->env[i];
        put(&command, SHELL.variable);
        put_word(&command, variable.name, false);
        put(&command, "=");
        put_word(&command, is_users_secret(variable, config) ? acp_cstr("<your value>") : variable.value, true);
        put(&command, SHELL.after_variable);
    }
    put(&command, SHELL.run);
    put_word(&command, method->program, false);
    for (size_t i = 0; i < method->arg_count; i++) {
        put(&command, " ");
        put_word(&command, method->args[i], false);
    }
    put_styled(out, CYAN, str_of(&command));
    buffer_free(&command);
}

void draw_login_methods(buffer *out, const acp_agent *agent, const acp_config *config) {
    for (size_t i = 0; i < agent->login_method_count; i++) {
        const acp_login_method *method = agent->login_methods[i];
        put_aside(out, BOLD, method->name.len ? method->name : method->key);
        put_aside(out, DIM, method->description);
        if (method->program.len) {
            put(out, "\n    run this in a terminal, then :restart or start again:\n    ");
            put_login_command(out, method, config);
        } else {
            put_styled(out, "\n    " CYAN ":login ", method->key);
            put_styled(out, " or " CYAN "--login ", method->key);
        }
        put(out, "\n");
    }
}
