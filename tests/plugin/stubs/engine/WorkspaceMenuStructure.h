#pragma once

#include "CoreMinimal.h"

struct FWorkspaceItem; // Cesium CesiumEditor.cpp:300
struct IWorkspaceMenuStructure // Cesium CesiumEditor.cpp:300
{
	TSharedRef<FWorkspaceItem> GetToolsCategory() const; // UClaude UnrealClaudeModule.cpp:139
};
