#pragma once

#include "CoreMinimal.h"

struct FPlatformApplicationMisc // Cesium IonLoginPanel.cpp:206
{
	static void ClipboardCopy(const TCHAR*); // Cesium IonLoginPanel.cpp:206
};
