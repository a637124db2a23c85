#pragma once

#include "Brushes/SlateDynamicImageBrush.h"

#include "Widgets/SAcpText.h"

// Draws one Acp::FPart.
class SAcpPart final : public SCompoundWidget
{
public:
	SLATE_BEGIN_ARGS(SAcpPart) {}
	SLATE_END_ARGS()

	void Construct(const FArguments&, const FAcpPanelRef& InPanel, const Acp::FPart& InPart);
	// False: it needs other widgets.
	bool Show(const Acp::FPart& Changed);

private:
	TSharedRef<SWidget> MakeContent();
	TSharedRef<SWidget> MakeControl(size_t Index);
	TSharedRef<SWidget> MakeMenu(size_t Index) const;
	TSharedRef<SWidget> MakePicture();

	FAcpPanelRef Panel;
	Acp::FPart Part;
	// Converted once, since Slate asks for them in every frame.
	FText Marker;
	TArray<FText> Labels;
	TArray<FText> Tips;
	TArray<TSharedRef<SAcpText>> Cells;
	TSharedPtr<FSlateDynamicImageBrush> Brush;
};
