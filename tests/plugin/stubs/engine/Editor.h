#pragma once

#include "CoreMinimal.h"

class FViewport; // Sentry SentryScreenshotUtils.cpp:30
class FSelectionIterator; // Cesium CesiumEditor.cpp:706
class UWorld; // Sentry SentrySubsystem.cpp:1053
struct FWorldContext // Cesium CesiumEditor.cpp:529
{
	UWorld* World() const; // Cesium CesiumEditor.cpp:529
};
class UEditorEngine // Cesium CesiumEditor.cpp:529
{
public:
	FWorldContext& GetEditorWorldContext(); // Cesium CesiumEditor.cpp:529
	FSelectionIterator GetSelectedActorIterator() const; // Cesium CesiumEditor.cpp:706
	FViewport* GetPIEViewport(); // UClaude MCPTool_CaptureViewport.cpp:51
	FViewport* GetActiveViewport(); // Cesium CesiumGeoreference.cpp:391
	bool IsPlaySessionInProgress() const; // Cesium CesiumActors.cpp:34
	template <typename T> T* GetEditorSubsystem() const; // Cesium CesiumFeaturesMetadataComponent.cpp:2340
	bool bIsSimulatingInEditor; // Vibe UWidgetService.cpp:2719
};
extern UEditorEngine* GEditor; // Cesium CesiumEditor.cpp:529
