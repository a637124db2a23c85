#include "Model/AcpTranscript.h"

#include <utility>

#include "Model/AcpApi.h"

namespace Acp
{
FTranscript::FTranscript()
{
	static uint64_t Made = 0;
	Serial = ++Made;
}

size_t FTranscript::Find(acp_id Id) const
{
	if (const auto Late = LateRows.find(Id); Late != LateRows.end())
	{
		return Late->second;
	}
	// Nearly every event is for the last row.
	const size_t Count = Rows.Num();
	if (Count > 1 && Rows.Last().Id == Id && Rows[Count - 2].Id < Id)
	{
		return Count - 1;
	}
	const size_t Index = Rows.CountLeading([Id](const FRow& Row) { return Row.Id < Id; });
	return Index < Count && Rows[Index].Id == Id ? Index : NoRow;
}

size_t FTranscript::AddRow(uint32_t Kind)
{
	const acp_id IdBefore = Rows.IsEmpty() ? 0 : Rows.Last().Id;
	const size_t ItemsBefore = ItemCount();
	FRow& Row = Rows.Add();
	Row.Id = IdBefore;
	Row.Kind = Kind;
	Row.FirstItem = ItemsBefore;
	Row.bFolded = Kind == ACP_ROW_THOUGHT || Kind == ACP_ROW_TOOL;
	Edit(Rows.Num() - 1);
	return Rows.Num() - 1;
}

void FTranscript::AddFixed(FItem Item)
{
	Rows[AddRow(RowFixed)].More().Fixed = std::move(Item);
}

FRow& FTranscript::Edit(size_t Index)
{
	if (!std::exchange(Rows[Index].bChanged, true))
	{
		ChangedRows.push_back(Index);
	}
	return Rows[Index];
}

bool FTranscript::Apply(const acp_event& Event, FSlice& Slice)
{
	if (Event.kind == ACP_EVENT_ROW_ADDED && Slice.IsFresh())
	{
		const size_t Added = AddRow(Event.data.row->kind);
		if (Event.id > Rows[Added].Id)
		{
			Rows[Added].Id = Event.id;
		}
		else
		{
			LateRows[Event.id] = Added;
		}
	}
	const size_t Index = Find(Event.id);
	if (Index == NoRow || (Event.kind == ACP_EVENT_ROW_APPENDED && Rows[Index].bMarkdown))
	{
		return true;
	}
	FRow& Row = Edit(Index);
	PlanRow = Row.Kind == ACP_ROW_PLAN ? Index : PlanRow;
	switch (Event.kind)
	{
	case ACP_EVENT_ROW_ADDED:
	case ACP_EVENT_ROW_REPLACED:
		return Row.Assign(*Event.data.row, Slice);
	case ACP_EVENT_ROW_APPENDED:
		Row.AppendText(View(Event.text));
		Slice.Spend(Event.text.len);
		return true;
	case ACP_EVENT_ROW_BLOCKS:
		Row.bMarkdown = true;
		return Row.Body.SetBlocks(*Event.data.blocks, Slice);
	case ACP_EVENT_ROW_IMAGE:
		return Row.AddPicture(*Event.data.image, Slice);
	default:
		Row.bRemoved = true;
		return true;
	}
}

void FTranscript::MarkAnswer()
{
	constexpr size_t MostRowsAfter = 8;
	for (size_t Index = Rows.Num();
		 Index-- > 0 && Rows.Num() - Index <= MostRowsAfter && Rows[Index].Kind != ACP_ROW_USER;)
	{
		if (Rows[Index].Kind == ACP_ROW_AGENT)
		{
			Edit(Index).bAnswer = true;
			return;
		}
	}
}

void FTranscript::Layout()
{
	size_t FirstResized = NoRow;
	for (const size_t Index : ChangedRows)
	{
		FRow& Row = Rows[Index];
		Row.bChanged = false;
		const size_t Count = Row.ItemCount();
		FirstResized = std::exchange(Row.LaidOutItems, Count) != Count && Index < FirstResized ? Index : FirstResized;
	}
	ChangedRows.clear();
	for (size_t Index = FirstResized, Count = Rows.Num(); Index != NoRow && Index + 1 < Count; ++Index)
	{
		Rows[Index + 1].FirstItem = Rows[Index].FirstItem + Rows[Index].LaidOutItems;
	}
}

size_t FTranscript::ItemCount() const
{
	return Rows.IsEmpty() ? 0 : Rows.Last().FirstItem + Rows.Last().LaidOutItems;
}

FItemStamp FTranscript::Stamp(size_t Item) const
{
	if (Item >= ItemCount())
	{
		return {};
	}
	const size_t Index = Rows.CountLeading([Item](const FRow& Row) { return Row.FirstItem <= Item; }) - 1;
	const FRow& Row = Rows[Index];
	return {Serial, Index, Item - Row.FirstItem, Row.Revision, Row.PieceRevision(Item - Row.FirstItem)};
}

FItem FTranscript::Describe(size_t Item) const
{
	const FItemStamp Place = Stamp(Item);
	return Place.Transcript == 0 ? FItem{} : Rows[Place.Row].Describe(Place.Row, Place.Item);
}

const FRow* FTranscript::Plan() const
{
	return PlanRow == NoRow || Rows[PlanRow].bRemoved ? nullptr : &Rows[PlanRow];
}

bool FTranscript::Dismantle(FSlice& Slice)
{
	while (!Rows.IsEmpty() && !Slice.IsOver())
	{
		if (Rows.Last().Body.PieceCount() > 0)
		{
			Slice.Spend(Rows.Last().Body.DropPiece());
			continue;
		}
		Slice.Spend(sizeof(FRow));
		Rows.Pop();
	}
	return Rows.IsEmpty();
}
} // namespace Acp
