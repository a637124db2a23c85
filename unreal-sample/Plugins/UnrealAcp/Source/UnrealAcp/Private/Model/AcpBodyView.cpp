// Turns a body's blocks into parts to draw and into text to copy.
#include "Model/AcpBody.h"

#include "Model/AcpPolicy.h"

namespace Acp
{
void FBody::AddSpans(const FPiece& Piece, size_t Index, ETone Tone, FPart& Part) const
{
	constexpr size_t MostColumns = 24;
	const FBlock& Block = Piece.Blocks[Index];
	std::string_view Text = Piece.TextOf(Block);
	const size_t End = Index + 1 < Piece.Blocks.size() ? Piece.Blocks[Index + 1].FirstSpan : Piece.Spans.size();
	const uint32_t Heading = Block.Kind == ACP_BLOCK_HEADING ? Block.Level : 0;
	const uint32_t Style = Block.Kind == ACP_BLOCK_TABLE_HEADER ? uint32_t{ACP_STYLE_BOLD} : 0;
	if (Block.FirstSpan == End)
	{
		Part.Text().Add(Text, Tone, Style, Heading);
	}
	size_t TargetAt = size_t{Block.Start} + Block.LabelBytes + Block.TextBytes;
	for (size_t SpanIndex = Block.FirstSpan; SpanIndex < End; ++SpanIndex)
	{
		const FSpan& Span = Piece.Spans[SpanIndex];
		const FLink Link{Span.Link, Span.Line, Piece.Text.substr(TargetAt, Span.TargetBytes)};
		TargetAt += Span.TargetBytes;
		while (Part.Cells.size() <= Span.Column && Part.Cells.size() < MostColumns)
		{
			Part.Cells.emplace_back();
		}
		if (Span.Column >= MostColumns && SpanIndex > 0 && Piece.Spans[SpanIndex - 1].Column != Span.Column)
		{
			Part.Text().Add(" | ", ETone::Quiet);
		}
		Part.Text().Add(
			Text.substr(0, Span.Bytes), Tone, Style | Span.Style, Heading, SuitsEditor(Link) ? Link : FLink{});
		Text.remove_prefix(Span.Bytes);
	}
}

void FBody::Describe(size_t PieceIndex, ETone Tone, FItem& Item, const std::function<FAction(size_t)>& CopyCode) const
{
	const FPiece& Piece = Pieces[PieceIndex];
	for (size_t Index = 0; Index < Piece.Blocks.size(); ++Index)
	{
		const FBlock& Block = Piece.Blocks[Index];
		const FBlock* const Before = Index > 0 ? &Piece.Blocks[Index - 1] : nullptr;
		std::string_view Text = Piece.TextOf(Block);
		const std::string_view Label = Piece.LabelOf(Block);
		const ELook ProseLook = Block.QuoteDepth > 0 ? ELook::Quote : ELook::Plain;
		const auto Begin = [&](ELook Look, bool bSpaced) -> FPart&
		{
			FPart& Part = Item.Add(Look, bSpaced);
			Part.Indent = uint32_t{Block.ListDepth} + Block.QuoteDepth;
			return Part;
		};
		// Blocks share a widget where they can, so that a selection can span them.
		const auto Join = [&](bool bJoins, ELook Look) -> FPart&
		{
			FPart& Part = bJoins ? Item.Parts.back() : Begin(Look, !Block.bContinues);
			if (bJoins && !Block.bSameLine)
			{
				Part.Text().Break();
			}
			return Part;
		};
		const bool bSameKind = Before != nullptr && Before->Kind == Block.Kind;

		switch (Block.Kind)
		{
		case ACP_BLOCK_RULE:
			Begin(ELook::Rule, true);
			break;
		case ACP_BLOCK_CODE_LINE:
			if (!Block.bContinues)
			{
				FPart& Bar = Begin(ELook::Band, true);
				Bar.Text().Add(Label.empty() ? "code" : Brief(Label), ETone::Quiet);
				if (CopyCode)
				{
					Bar.Button("Copy", CopyCode(Piece.FirstBlock + Index), EControl::QuietButton).Tip =
						"Copy this code";
				}
				Begin(ELook::Code, false).Text().Add(Text, Tone, ACP_STYLE_CODE);
				break;
			}
			Join(bSameKind, ELook::Code).Text().Add(Text, Tone, ACP_STYLE_CODE);
			break;
		case ACP_BLOCK_TABLE_HEADER:
		case ACP_BLOCK_TABLE_ROW:
			AddSpans(Piece, Index, Tone,
				Begin(Block.Kind == ACP_BLOCK_TABLE_ROW ? ELook::Code : ELook::Band, !Block.bContinues));
			break;
		case KindText:
		case KindOutput:
			if (Index + 1 == Piece.Blocks.size() && !Text.empty() && Text.back() == '\n')
			{
				Text.remove_suffix(Text.size() > 1 && Text[Text.size() - 2] == '\r' ? 2 : 1);
			}
			Join(bSameKind, Block.Kind == KindText ? ELook::Plain : ELook::Code)
				.Text()
				.Add(Text, Tone, Block.Kind == KindText ? 0 : uint32_t{ACP_STYLE_CODE});
			break;
		case KindDiffFile:
			Begin(ELook::Band, true).Text().Add(Text, ETone::Normal, 0, 0, SourceLink(Text)).Add(Label, ETone::Quiet);
			break;
		case KindDiffHunk:
		case KindDiffContext:
		case KindDiffAdded:
		case KindDiffRemoved:
		{
			const char* const Signs[] = {"", "  ", "+ ", "- "};
			const ETone Tones[] = {ETone::Accent, ETone::Quiet, ETone::Good, ETone::Bad};
			const int Line = Block.Kind - KindDiffHunk;
			Join(Before != nullptr && Before->Kind > KindDiffFile, ELook::Code)
				.Text()
				.Add(Signs[Line] + std::string(Text), Tones[Line], ACP_STYLE_CODE)
				.Add(Label, ETone::Warning);
			break;
		}
		case ACP_BLOCK_LIST_ITEM:
			if (!Block.bContinues)
			{
				FPart& Part = Begin(ProseLook, !bSameKind);
				Part.Indent -= Block.ListDepth > 0 ? 1 : 0;
				Part.Marker = Label.empty() || Label == "-" || Label == "*" ? "\xe2\x80\xa2" : Brief(Label, 12);
				AddSpans(Piece, Index, Tone, Part);
				break;
			}
			AddSpans(Piece, Index, Tone, Join(bSameKind, ProseLook));
			break;
		default:
		{
			const bool bJoins =
				bSameKind && Before->ListDepth == Block.ListDepth && Before->QuoteDepth == Block.QuoteDepth;
			FPart& Part = Join(bJoins, ProseLook);
			if (bJoins && !Block.bContinues)
			{
				Part.Text().Break();
			}
			AddSpans(Piece, Index, Tone, Part);
		}
		}
	}
}

// Calls Visitor(Piece, Index) for each block from FirstBlock on, while it returns true.
template <typename FVisit> void FBody::Visit(size_t FirstBlock, FVisit&& Visitor) const
{
	if (FirstBlock >= BlockCount())
	{
		return;
	}
	const size_t FirstPiece =
		Pieces.CountLeading([&](const FPiece& Piece) { return Piece.FirstBlock <= FirstBlock; }) - 1;
	for (size_t PieceIndex = FirstPiece; PieceIndex < Pieces.Num(); ++PieceIndex)
	{
		const FPiece& Piece = Pieces[PieceIndex];
		for (size_t Index = PieceIndex == FirstPiece ? FirstBlock - Piece.FirstBlock : 0; Index < Piece.Blocks.size();
			 ++Index)
		{
			if (!Visitor(Piece, Index))
			{
				return;
			}
		}
	}
}

std::string FBody::CodeAt(size_t FirstBlock) const
{
	std::string Code;
	bool bFirst = true;
	Visit(FirstBlock,
		[&](const FPiece& Piece, size_t Index)
		{
			const FBlock& Block = Piece.Blocks[Index];
			if (Block.Kind != ACP_BLOCK_CODE_LINE || (!bFirst && !Block.bContinues))
			{
				return false;
			}
			Code.append(bFirst || Block.bSameLine ? "" : "\n").append(Piece.TextOf(Block));
			bFirst = false;
			return true;
		});
	return Code;
}

std::string FBody::Plain() const
{
	std::string Text;
	uint8_t KindBefore = ACP_BLOCK_PARAGRAPH;
	Visit(0,
		[&](const FPiece& Piece, size_t Index)
		{
			const FBlock& Block = Piece.Blocks[Index];
			const bool bInList = Block.Kind == ACP_BLOCK_LIST_ITEM && KindBefore == ACP_BLOCK_LIST_ITEM;
			Text += KindBefore == ACP_BLOCK_CODE_LINE && !Block.bContinues ? "\n```" : "";
			Text += Text.empty() || Block.bSameLine ? "" : Block.bContinues || bInList ? "\n" : "\n\n";
			KindBefore = Block.Kind;
			if (Block.Kind == ACP_BLOCK_TABLE_HEADER || Block.Kind == ACP_BLOCK_TABLE_ROW)
			{
				FPart Row;
				AddSpans(Piece, Index, ETone::Normal, Row);
				for (const FStyledText& Cell : Row.Cells)
				{
					Text += (&Cell == &Row.Cells.front() ? "" : "\t") + Cell.Plain();
				}
				return true;
			}
			if (Block.Kind == ACP_BLOCK_CODE_LINE && !Block.bContinues)
			{
				Text.append("```").append(Piece.LabelOf(Block)).append("\n");
			}
			if (Block.Kind == ACP_BLOCK_LIST_ITEM && !Block.bContinues)
			{
				Text.append(Block.ListDepth > 1 ? size_t{2} * (Block.ListDepth - 1u) : 0, ' ')
					.append(Piece.LabelOf(Block))
					.append(" ");
			}
			Text.append(Block.Kind == ACP_BLOCK_RULE ? "---" : Piece.TextOf(Block));
			return true;
		});
	return KindBefore == ACP_BLOCK_CODE_LINE ? Text + "\n```" : Text;
}
} // namespace Acp
