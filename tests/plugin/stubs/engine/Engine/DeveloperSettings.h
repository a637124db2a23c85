#pragma once

#include "UObject/Object.h"

class UDeveloperSettings : public UObject // Cesium CesiumEditorSettings.h:14
{
public:
	virtual FName GetContainerName() const; // Vibe VibeUEEditorSettings.h:26
	virtual FName GetCategoryName() const; // Bridge McpAutomationBridgeSettings.h:163
	virtual FName GetSectionName() const; // Vibe VibeUEEditorSettings.h:28
};
