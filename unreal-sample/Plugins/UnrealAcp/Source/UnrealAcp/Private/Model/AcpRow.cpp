#include "Model/AcpRow.h"

#include "Model/AcpApi.h"

namespace Acp
{
FRowExtras& FRow::More()
{
	if (!Extras)
	{
		Extras = std::make_unique<FRowExtras>();
	}
	return *Extras;
}

bool FRow::Assign(const acp_row& Source, FSlice& Slice)
{
	if (Slice.IsFresh())
	{
		constexpr size_t MostLocations = 32;
		++Revision;
		Kind = Source.kind;
		bMarkdown = bMarkdown || Kind == ACP_ROW_AGENT || Kind == ACP_ROW_THOUGHT;
		bWarning = Source.is_warning != 0;
		bCut = Source.is_cut != 0;
		Progress = Source.progress;
		ExitCode = Source.has_exit_code != 0 ? Source.exit_code : 0;
		ChildSession = Source.child_session;
		Title = View(Source.title);
		Added = Removed = 0;
		if (Extras)
		{
			Extras->Locations.clear();
			Extras->Steps = {};
		}
		for (size_t Index = 0; Index < Source.location_count && Index < MostLocations; ++Index)
		{
			More().Locations.push_back(
				{ACP_LINK_SOURCE, Source.locations[Index]->line, Own(Source.locations[Index]->path)});
		}
		if (!bMarkdown)
		{
			Body.Clear();
		}
		if (Source.step_count == 0)
		{
			AppendText(View(Source.text));
		}
		Slice.Spend(sizeof(FRow) + Title.size() + (bMarkdown ? 0 : Source.text.len));
	}
	if (Source.step_count > 0)
	{
		return Slice.Each(Source.step_count,
			[&](size_t Index)
			{
				More().Steps.Add() = {Own(Source.steps[Index]->text), Source.steps[Index]->progress};
				return Source.steps[Index]->text.len;
			});
	}
	// A row's diffs are small together, so the slice is only asked between them.
	return Slice.Each(Source.diff_count,
		[&](size_t Index)
		{
			Added += Source.diffs[Index]->added;
			Removed += Source.diffs[Index]->removed;
			return Body.AddDiff(*Source.diffs[Index]);
		});
}

bool FRow::Assign(const acp_change_set& Changes, FSlice& Slice)
{
	FRowExtras& Into = More();
	++Revision;
	if (Slice.IsFresh())
	{
		constexpr size_t MostUnfolded = 12;
		Kind = RowChanges;
		bFolded = Changes.file_count > MostUnfolded;
		Added = Removed = 0;
		Into.Files = {};
		Into.ChangeSet = Changes.number;
		Into.bCanUndo = false;
	}
	return Slice.Each(Changes.file_count,
		[&](size_t Index)
		{
			const acp_file_change& File = *Changes.files[Index];
			Into.Files.Add() = {Own(File.path), File.kind, File.undoability, File.added, File.removed};
			Into.bCanUndo = Into.bCanUndo || File.undoability == ACP_UNDOABLE_YES;
			const ERebuild Needed = RebuildAfter(View(File.path));
			Into.Rebuild = Needed > Into.Rebuild ? Needed : Into.Rebuild;
			Added += File.added;
			Removed += File.removed;
			return File.path.len;
		});
}

bool FRow::AddPicture(const acp_image& Image, FSlice& Slice)
{
	constexpr size_t StepBytes = 16 * 1024;
	FRowExtras& Into = More();
	if (Slice.IsFresh())
	{
		Into.Arriving = std::make_shared<FPicture>();
		Into.Arriving->MimeType = View(Image.mime_type);
		Into.Arriving->File.reserve(Image.data_len);
	}
	const std::string_view Bytes(reinterpret_cast<const char*>(Image.data), Image.data_len);
	const bool bWhole = Slice.Each((Bytes.size() + StepBytes - 1) / StepBytes,
		[&](size_t Index)
		{
			Into.Arriving->File.append(Bytes.substr(Index * StepBytes, StepBytes));
			return StepBytes;
		});
	if (bWhole)
	{
		Into.Pictures.push_back(std::move(Into.Arriving));
		++Revision;
	}
	return bWhole;
}

void FRow::AppendText(std::string_view Text)
{
	// Markdown comes again as blocks, and only those are kept.
	if (!bMarkdown)
	{
		Body.AddText(Text, Kind == ACP_ROW_TOOL || Kind == RowOutput);
	}
}

bool FRow::HasHead() const
{
	return Kind != ACP_ROW_AGENT && Kind != ACP_ROW_NOTICE && Kind != ACP_ROW_ERROR && Kind != RowOutput;
}

size_t FRow::ItemCount() const
{
	if (bRemoved)
	{
		return 0;
	}
	const size_t Entries = Extras ? Extras->Steps.Num() + Extras->Files.Num() + Extras->Pictures.size() : 0;
	return (HasHead() ? 1 : 0) + (bFolded ? 0 : Body.PieceCount() + Entries) + (bAnswer ? 1 : 0);
}

uint32_t FRow::PieceRevision(size_t Item) const
{
	const size_t Piece = Item - (HasHead() ? 1 : 0);
	return Piece < Body.PieceCount() ? Body.Revision(Piece) : 0;
}
} // namespace Acp
