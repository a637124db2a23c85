#include "Model/AcpBody.h"

#include "Model/AcpApi.h"

namespace Acp
{
// A piece takes no more blocks once the next one would take it past one of these.
constexpr size_t PieceBytes = 2560;
constexpr size_t PieceBlocks = 48;
constexpr size_t PieceSpans = UINT8_MAX;

// A line of a diff may be a whole minified file.
constexpr size_t DiffLineBytes = 16 * 1024;

std::string_view FBody::FPiece::LabelOf(const FBlock& Block) const
{
	return std::string_view(Text).substr(Block.Start, Block.LabelBytes);
}

std::string_view FBody::FPiece::TextOf(const FBlock& Block) const
{
	return std::string_view(Text).substr(size_t{Block.Start} + Block.LabelBytes, Block.TextBytes);
}

size_t FBody::BlockCount() const
{
	return Pieces.IsEmpty() ? 0 : Pieces.Last().FirstBlock + Pieces.Last().Blocks.size();
}

void FBody::BeginPiece()
{
	const size_t FirstBlock = BlockCount();
	Pieces.Add().FirstBlock = FirstBlock;
	// In a long message the new piece takes over the buffers, which have grown enough, and leaves exact copies behind.
	if (Pieces.Num() > 1 && Pieces[Pieces.Num() - 2].Blocks.size() > 1)
	{
		const auto TakeOver = [](auto& Full, auto& Empty)
		{
			Empty = Full;
			Empty.swap(Full);
			Empty.clear();
		};
		FPiece& Before = Pieces[Pieces.Num() - 2];
		TakeOver(Before.Text, Pieces.Last().Text);
		TakeOver(Before.Blocks, Pieces.Last().Blocks);
		TakeOver(Before.Spans, Pieces.Last().Spans);
	}
}

size_t FBody::Add(const acp_block& Block)
{
	const std::string_view Label = Head(View(Block.label), UINT8_MAX);
	const size_t Bytes = Label.size() + Block.text.len;
	if (Pieces.IsEmpty() || Pieces.Last().Text.size() + Bytes > PieceBytes ||
		Pieces.Last().Blocks.size() == PieceBlocks || Pieces.Last().Spans.size() > PieceSpans)
	{
		BeginPiece();
	}

	FPiece& Piece = Pieces.Last();
	const auto AtMost = [](size_t Value, size_t Limit) { return static_cast<uint8_t>(Value < Limit ? Value : Limit); };
	constexpr size_t MostDepth = 8;
	Piece.Revision = ++Edits;
	Piece.Blocks.push_back({static_cast<uint32_t>(Piece.Text.size()), static_cast<uint32_t>(Block.text.len),
		static_cast<uint8_t>(Label.size()), static_cast<uint8_t>(Piece.Spans.size()), static_cast<uint8_t>(Block.kind),
		AtMost(Block.level, MostDepth), AtMost(Block.list_depth, MostDepth), AtMost(Block.quote_depth, MostDepth),
		Block.continues != 0, Block.same_line != 0});
	if (!Label.empty())
	{
		Piece.Text.append(Label);
	}
	Piece.Text.append(View(Block.text));
	for (size_t Index = 0; Index < Block.span_count; ++Index)
	{
		const acp_span& From = Block.spans[Index];
		FSpan& Span = Piece.Spans.emplace_back();
		Span.Bytes = From.len;
		Span.Column = AtMost(From.column, UINT8_MAX);
		Span.Style = From.style & 15;
		if (From.link != ACP_LINK_NONE && From.target.len <= UINT16_MAX)
		{
			Span.Link = AtMost(From.link, 15) & 15;
			Span.Line = From.line;
			Span.TargetBytes = static_cast<uint16_t>(From.target.len);
			Piece.Text.append(View(From.target));
		}
	}
	return Bytes + Block.span_count * sizeof(acp_span);
}

size_t FBody::Add(uint8_t Kind, std::string_view Text, std::string_view Label, bool bSameLine)
{
	acp_block Block{};
	Block.kind = Kind;
	Block.label = Str(Label);
	Block.text = Str(Text);
	Block.continues = 1;
	Block.same_line = bSameLine ? 1 : 0;
	return Add(Block);
}

size_t FBody::DropPiece()
{
	const size_t Bytes = Pieces.Last().Text.size();
	Pieces.Pop();
	return Bytes;
}

void FBody::Truncate(size_t Blocks)
{
	while (!Pieces.IsEmpty() && Pieces.Last().FirstBlock >= Blocks)
	{
		Pieces.Pop();
	}
	if (BlockCount() > Blocks)
	{
		FPiece& Piece = Pieces.Last();
		const size_t Kept = Blocks - Piece.FirstBlock;
		Piece.Text.resize(Piece.Blocks[Kept].Start);
		Piece.Spans.resize(Piece.Blocks[Kept].FirstSpan);
		Piece.Blocks.resize(Kept);
		Piece.Revision = ++Edits;
	}
}

bool FBody::SetBlocks(const acp_blocks& Blocks, FSlice& Slice)
{
	if (Slice.IsFresh())
	{
		Truncate(Blocks.first);
	}
	return Slice.Each(Blocks.count, [&](size_t Index) { return Add(*Blocks.items[Index]); });
}

void FBody::AddText(std::string_view Text, bool bMonospace)
{
	while (!Text.empty())
	{
		// A piece ends with a line where it can, so that the seam between two widgets does not show.
		std::string_view Part = Head(Text, PieceBytes);
		const size_t LastBreak = Part.size() < Text.size() ? Part.rfind('\n') : Part.npos;
		Part = LastBreak == Part.npos ? Part : Part.substr(0, LastBreak + 1);
		Add(bMonospace ? KindOutput : KindText, Part, {}, true);
		Text.remove_prefix(Part.size());
	}
}

bool FBody::AddDiff(const acp_diff& Diff, FSlice& Slice)
{
	if (Slice.IsFresh())
	{
		const std::string Counts = "  +" + std::to_string(Diff.added) + " -" + std::to_string(Diff.removed);
		Add(KindDiffFile, View(Diff.path), Counts + (Diff.is_cut != 0 ? "  (only the start is shown)" : ""));
	}
	return Slice.EachList(Diff.hunk_count,
		[&](size_t HunkIndex, bool bFirstTime)
		{
			const acp_hunk& Hunk = *Diff.hunks[HunkIndex];
			if (bFirstTime)
			{
				Add(KindDiffHunk, "@@ line " + std::to_string(Hunk.new_start));
			}
			return Slice.Each(Hunk.line_count,
				[&](size_t Index)
				{
					const acp_diff_line& Line = Hunk.lines[Index];
					const uint8_t Kind = Line.kind == ACP_LINE_ADDED ? KindDiffAdded
						: Line.kind == ACP_LINE_REMOVED              ? KindDiffRemoved
																	 : KindDiffContext;
					const std::string_view Shown = Head(View(Line.text), DiffLineBytes);
					return Add(Kind, Shown, Shown.size() < Line.text.len ? "  (the line goes on)" : "");
				});
		});
}

size_t FBody::AddDiff(const acp_diff& Diff)
{
	const size_t PiecesBefore = Pieces.Num();
	FSlice Endless;
	Endless.Begin(std::chrono::hours(24));
	AddDiff(Diff, Endless);
	return (Pieces.Num() - PiecesBefore) * PieceBytes;
}
} // namespace Acp
