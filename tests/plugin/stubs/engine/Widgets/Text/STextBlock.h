#pragma once

#include "Widgets/DeclarativeSyntaxSupport.h"

STUB_WIDGET(STextBlock, SWidget) // Sentry SentrySettingsCustomization.cpp:407
	STUB_ATTRIBUTE(FText, Text) // Cesium CesiumFeaturesMetadataViewer.cpp:1056
	STUB_ATTRIBUTE(FSlateColor, ColorAndOpacity) // UClaude ClaudeEditorWidget.cpp:94
STUB_METHODS
};
