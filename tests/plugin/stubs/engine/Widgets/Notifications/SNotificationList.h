#pragma once

#include "CoreMinimal.h"

struct FNotificationInfo // Sentry SentrySettingsCustomization.cpp:563
{
	FNotificationInfo(const FText&); // Cesium CesiumSourceControl.cpp:48
	float ExpireDuration; // Sentry SentrySettingsCustomization.cpp:566
	FSimpleDelegate Hyperlink; // Flow FlowDebuggerSubsystem.cpp:70
	FText HyperlinkText; // Flow FlowDebuggerSubsystem.cpp:69
};
