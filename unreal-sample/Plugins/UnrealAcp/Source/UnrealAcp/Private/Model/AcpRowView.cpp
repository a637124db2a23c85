// How each kind of row looks.
#include "Model/AcpPanel.h"
#include "Model/AcpPolicy.h"

namespace Acp
{
static void ShowProgress(FPart& Part, uint32_t Progress)
{
	Part.Marker = "\xe2\x80\xa2";
	const auto Show = [&Part](const char* Word, ETone Tone)
	{
		Part.MarkerTone = Tone;
		Part.Text().Add(Word, Tone, ACP_STYLE_ITALIC);
	};
	switch (Progress)
	{
	case ACP_PROGRESS_IN_PROGRESS:
		return Show("  in progress", ETone::Accent);
	case ACP_PROGRESS_COMPLETED:
		return Show("", ETone::Good);
	case ACP_PROGRESS_FAILED:
		return Show("  failed", ETone::Bad);
	case ACP_PROGRESS_CANCELLED:
		return Show("  cancelled", ETone::Warning);
	default:
		return Show("  pending", ETone::Quiet);
	}
}

static void ShowLineCounts(FPart& Part, uint64_t Added, uint64_t Removed)
{
	if (Added + Removed > 0)
	{
		Part.Text().Add("  +" + std::to_string(Added), ETone::Good).Add(" -" + std::to_string(Removed), ETone::Bad);
	}
}

static void ShowLocations(FPart& Part, const FRow& Row)
{
	for (size_t At = 0; Row.Extras && At < Row.Extras->Locations.size(); ++At)
	{
		const FLink& Location = Row.Extras->Locations[At];
		const std::string Shown = Location.Target + (Location.Line > 0 ? ":" + std::to_string(Location.Line) : "");
		Part.Text().Break().Add(Shown, ETone::Quiet, 0, 0, SourceLink(Location.Target, Location.Line));
	}
}

static FPart& AddFoldingHead(FItem& Item, const FRow& Row, size_t Index, ELook Look)
{
	FPart& Part = Item.Add(Look, true);
	Part.LeadingControls = 1;
	Part.Button(
			Row.bFolded ? "+" : "-", [Index](FPanel& Panel) { Panel.ToggleFold(Index); }, EControl::QuietButton)
		.Tip = Row.bFolded ? "Show more" : "Show less";
	return Part;
}

static void DescribeToolHead(const FRow& Row, size_t Index, FItem& Item)
{
	FPart& Part = AddFoldingHead(Item, Row, Index, ELook::Plain);
	Part.Text().Add(Row.Title.empty() ? "Tool call" : Row.bFolded ? Brief(Row.Title, 120) : Row.Title, ETone::Quiet);
	ShowLineCounts(Part, Row.Added, Row.Removed);
	ShowProgress(Part, Row.Progress);
	Part.Text().Add(Row.ExitCode != 0 ? "  exit code " + std::to_string(Row.ExitCode) : "", ETone::Bad);
	Part.Text().Add(
		Row.Extras && !Row.Extras->Pictures.empty() ? "  " + Counted(Row.Extras->Pictures.size(), "image") : "",
		ETone::Quiet);
	if (Row.ChildSession != 0)
	{
		Part.Button(
				"Open", [Child = Row.ChildSession](FPanel& Panel) { Panel.ShowChat(Child); }, EControl::QuietButton)
			.Tip = "Show what this sub-agent does";
	}
	if (Row.bFolded)
	{
		return;
	}
	ShowLocations(Part, Row);
	if (Row.bCut)
	{
		Part.Text().Break().Add("Some of this is left out.", ETone::Warning, ACP_STYLE_ITALIC);
	}
}

static void DescribeHead(const FRow& Row, size_t Index, FItem& Item)
{
	switch (Row.Kind)
	{
	case ACP_ROW_USER:
		Item.Add(ELook::User, true).Text().Add("You", ETone::Accent, ACP_STYLE_BOLD);
		ShowLocations(Item.Parts.back(), Row);
		break;
	case ACP_ROW_THOUGHT:
		AddFoldingHead(Item, Row, Index, ELook::Plain).Text().Add("Thinking", ETone::Quiet, ACP_STYLE_ITALIC);
		break;
	case ACP_ROW_TOOL:
		DescribeToolHead(Row, Index, Item);
		break;
	case ACP_ROW_PLAN:
		AddFoldingHead(Item, Row, Index, ELook::Band).Text().Add("Plan", ETone::Normal, ACP_STYLE_BOLD);
		break;
	case RowChanges:
	{
		FPart& Part = AddFoldingHead(Item, Row, Index, ELook::Band);
		Part.Text()
			.Add(Row.Title, ETone::Normal, ACP_STYLE_BOLD)
			.Add("  " + Counted(Row.Extras->Files.Num(), "file"), ETone::Quiet);
		ShowLineCounts(Part, Row.Added, Row.Removed);
		if (Row.Extras->ChangeSet != 0 && Row.Extras->bCanUndo)
		{
			Part.Button(
					"Undo all", [Set = Row.Extras->ChangeSet](FPanel& Panel) { Panel.PreviewUndo(Set, ""); },
					EControl::QuietButton)
				.Tip = "See what an undo would do, then decide";
		}
		break;
	}
	case RowFixed:
		Item = Row.Extras->Fixed;
		break;
	default:
		Item.Say(Row.Title, ETone::Quiet);
	}
}

static void DescribeFile(const FChangedFile& File, uint64_t Set, FItem& Item)
{
	FPart& Part = Item.Add(ELook::Code);
	const bool bDeleted = File.Kind == ACP_CHANGE_DELETED;
	Part.Marker = bDeleted ? "D" : File.Kind == ACP_CHANGE_ADDED ? "A" : "M";
	Part.MarkerTone = bDeleted ? ETone::Bad : File.Kind == ACP_CHANGE_ADDED ? ETone::Good : ETone::Warning;
	Part.Text().Add(File.Path, ETone::Normal, 0, 0, bDeleted ? FLink{} : SourceLink(File.Path));
	ShowLineCounts(Part, File.Added, File.Removed);
	if (File.Undoability != ACP_UNDOABLE_YES)
	{
		const char* const Cause = File.Undoability == ACP_UNDOABLE_BINARY_ASSET ? "a binary asset"
			: File.Undoability == ACP_UNDOABLE_TOO_LARGE                        ? "too large to keep"
																				: "no copy was kept";
		Part.Text().Add(std::string("  cannot be undone here: ") + Cause, ETone::Warning, ACP_STYLE_ITALIC);
	}
	else if (Set != 0)
	{
		Part.Button(
			"Diff", [Set, Path = File.Path](FPanel& Panel) { Panel.ShowDiff(Set, Path); }, EControl::QuietButton);
		Part.Button(
			"Undo", [Set, Path = File.Path](FPanel& Panel) { Panel.PreviewUndo(Set, Path); }, EControl::QuietButton);
	}
}

static void DescribePiece(const FRow& Row, size_t Index, size_t Piece, FItem& Item)
{
	const bool bQuiet = Row.Kind == ACP_ROW_THOUGHT || Row.Kind == ACP_ROW_NOTICE;
	const ETone Tone = Row.Kind == ACP_ROW_ERROR ? ETone::Bad
		: Row.bWarning                           ? ETone::Warning
		: bQuiet                                 ? ETone::Quiet
												 : ETone::Normal;
	Row.Body.Describe(Piece, Tone, Item,
		[Index](size_t Block) { return [Index, Block](FPanel& Panel) { Panel.CopyCode(Index, Block); }; });
	for (FPart& Part : Item.Parts)
	{
		Part.Look = Row.Kind == ACP_ROW_USER ? ELook::User : Part.Look;
		Part.Indent += Row.Kind == ACP_ROW_THOUGHT || Row.Kind == ACP_ROW_TOOL ? 1 : 0;
	}
	Item.Parts.front().bSpaced = Item.Parts.front().bSpaced || (Piece == 0 && Row.Kind != ACP_ROW_USER);
}

FItem FRow::Describe(size_t Index, size_t Number) const
{
	FItem Item;
	// Whether the item is one of the next Count. If not, they are counted off.
	const auto IsAmong = [&Number](size_t Count) { return Number < Count || (Number -= Count, false); };
	if (IsAmong(HasHead() ? 1 : 0))
	{
		DescribeHead(*this, Index, Item);
	}
	else if (IsAmong(Body.PieceCount()))
	{
		DescribePiece(*this, Index, Number, Item);
	}
	else if (Extras && IsAmong(Extras->Steps.Num()))
	{
		const FPlanStep& Step = Extras->Steps[Number];
		FPart& Part = Item.Add(ELook::Code);
		Part.Text().Add(Step.Text, Step.Progress == ACP_PROGRESS_COMPLETED ? ETone::Quiet : ETone::Normal);
		ShowProgress(Part, Step.Progress);
	}
	else if (Extras && IsAmong(Extras->Files.Num()))
	{
		DescribeFile(Extras->Files[Number], Extras->ChangeSet, Item);
	}
	else if (Extras && IsAmong(Extras->Pictures.size()))
	{
		Item.Add(ELook::Plain, true).Picture = Extras->Pictures[Number];
	}
	else
	{
		Item.Add().Button(
			"Copy answer", [Index](FPanel& Panel) { Panel.CopyRow(Index); }, EControl::QuietButton);
	}
	Item.About(static_cast<acp_id>(Index));
	return Item;
}
} // namespace Acp
