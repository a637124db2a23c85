#pragma once

#include "Widgets/SAcpPart.h"

class SVerticalBox;

// Draws one Acp::FItem. Widgets that still fit are kept, with their focus, selection and wrapping.
class SAcpItem : public SCompoundWidget
{
public:
	SLATE_BEGIN_ARGS(SAcpItem) {}
	SLATE_END_ARGS()

	void Construct(const FArguments&, const FAcpPanelRef& InPanel);
	void Show(const Acp::FItem& Item);

protected:
	FAcpPanelRef Panel;

private:
	TSharedPtr<SVerticalBox> Column;
	TArray<TSharedRef<SAcpPart>> Parts;
};
