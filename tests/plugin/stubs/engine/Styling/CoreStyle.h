#pragma once

#include "Styling/SlateTypes.h"

struct FCoreStyle // Sentry SentrySettingsCustomization.cpp:197
{
	static FSlateFontInfo GetDefaultFontStyle(FName, float); // UClaude ClaudeEditorWidget.cpp:1239
};
