#pragma once

#include "../../declarative.h"
#include "Widgets/SWidget.h"

template <typename FArgs> struct TSlateBaseNamedArgs // Epic Runtime/Slate/SBox/FArguments
{
	STUB_ATTRIBUTE(EVisibility, Visibility) // Cesium CesiumIonPanel.cpp:195
	STUB_ATTRIBUTE(FText, ToolTipText) // Cesium CesiumFeaturesMetadataViewer.cpp:1063
	STUB_ATTRIBUTE(bool, IsEnabled) // Sentry SentryCrashReporterImageryCustomization.cpp:60
};
#define SLATE_BEGIN_ARGS(Widget) public: struct FArguments : TSlateBaseNamedArgs<FArguments> { FArguments() // Cesium CesiumFeaturesMetadataViewer.h:28
#define SLATE_END_ARGS() }; // Cesium CesiumFeaturesMetadataViewer.h:33
#define SNew(...) STUB_NEW(__VA_ARGS__) // Cesium CesiumFeaturesMetadataViewer.cpp:758
#define SAssignNew(Pointer, Widget) Declare<Widget>().Into(Pointer) <<= Widget::FArguments() // Cesium CesiumFeaturesMetadataViewer.cpp:67
