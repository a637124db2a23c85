#pragma once

#include "CoreMinimal.h"

struct IWorkspaceMenuStructure; // Cesium CesiumEditor.cpp:300
namespace WorkspaceMenu { const IWorkspaceMenuStructure& GetMenuStructure(); } // Cesium CesiumEditor.cpp:300
