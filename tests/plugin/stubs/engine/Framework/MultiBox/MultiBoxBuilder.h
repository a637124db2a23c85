#pragma once

#include "Widgets/SWidget.h"

using FExecuteAction = TDelegate<void()>; // Cesium CesiumEditor.cpp:337
struct FSlateIcon {}; // Flow FlowAssetToolbar.cpp:298
struct FUIAction { explicit FUIAction(FExecuteAction); }; // Flow SAssetRevisionMenu.cpp:154
struct FMenuBuilder // N2C N2CEditorIntegration.cpp:348
{
	FMenuBuilder(bool, decltype(nullptr)); // Flow FlowAssetToolbar.cpp:297
	void BeginSection(FName, const FText&); // Flow SAssetRevisionMenu.cpp:143
	void EndSection(); // Flow SAssetRevisionMenu.cpp:232
	void AddMenuEntry(const FText&, const FText&, const FSlateIcon&, const FUIAction&); // Flow FlowAssetToolbar.cpp:298
	TSharedRef<SWidget> MakeWidget(); // N2C N2CEditorIntegration.cpp:354
};
