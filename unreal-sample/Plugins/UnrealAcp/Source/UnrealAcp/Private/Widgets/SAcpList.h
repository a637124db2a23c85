#pragma once

#include "Widgets/SAcpItem.h"
#include "Widgets/Views/SListView.h"

// The virtualised transcript. Its entries are only places: each row on screen asks what is at its place now.
class SAcpList final : public SListView<TSharedPtr<size_t>>
{
public:
	SLATE_BEGIN_ARGS(SAcpList) {}
	SLATE_END_ARGS()

	void Construct(const FArguments&, const FAcpPanelRef& InPanel);
	virtual void Tick(const FGeometry& Geometry, const double Time, const float DeltaTime) override;

private:
	TSharedRef<ITableRow> MakeRow(TSharedPtr<size_t> Place, const TSharedRef<STableViewBase>& Owner);

	FAcpPanelRef Panel;
	TArray<TSharedPtr<size_t>> Places;
};
