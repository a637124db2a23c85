// The ways to log in, with commands that are quoted for the usual shell: sh, or PowerShell on Windows.
#ifndef CHAT_LOGIN_H
#define CHAT_LOGIN_H

#include "buffer.h"

// Keys and passwords that the user passed in `config` are left for them to fill in.
void draw_login_methods(buffer *out, const acp_agent *agent, const acp_config *config);

#endif
