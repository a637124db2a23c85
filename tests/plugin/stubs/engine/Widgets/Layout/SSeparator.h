#pragma once

#include "Widgets/DeclarativeSyntaxSupport.h"

STUB_WIDGET(SSeparator, SWidget) // UClaude ClaudeEditorWidget.cpp:133
STUB_METHODS
};
