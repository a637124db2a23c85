#pragma once

#include <chrono>
#include <cstddef>

namespace Acp
{
// One frame's share of time. An event with long lists stops where the time runs out and goes on in the next frame.
class FSlice
{
public:
	using FClock = std::chrono::steady_clock;

	void Begin(FClock::duration Length)
	{
		Deadline = FClock::now() + Length;
		Unmeasured = 0;
		bOver = false;
	}

	// Counts one step that handled this many bytes. The clock is read only after enough of them.
	void Spend(size_t Bytes)
	{
		constexpr size_t StepBytes = 128;
		constexpr size_t MeasureEvery = 4096;
		Unmeasured += Bytes + StepBytes;
		if (Unmeasured >= MeasureEvery)
		{
			Unmeasured = 0;
			bOver = FClock::now() >= Deadline;
		}
	}

	bool IsOver() const { return bOver; }

	// Whether the event is met for the first time.
	bool IsFresh() const { return Outer == 0 && Inner == 0; }

	// Calls Step(Index), which returns the bytes that it handled, for each item of a list. False: not finished.
	template <typename FStep> bool Each(size_t Count, FStep&& Step)
	{
		return Walk(Inner, Count, [&](size_t Index) { return Spend(Step(Index)), true; });
	}

	// The same for a list of lists: Step(Index, bFirstTime) returns what its own call of Each does.
	template <typename FStep> bool EachList(size_t Count, FStep&& Step)
	{
		return Walk(Outer, Count, [&](size_t Index) { return Spend(0), Step(Index, Inner == 0); });
	}

	// After an event, which may have been given up halfway.
	void Rewind() { Outer = Inner = 0; }

private:
	template <typename FStep> bool Walk(size_t& Cursor, size_t Count, FStep&& Step)
	{
		while (Cursor < Count)
		{
			if (!Step(Cursor) || (++Cursor < Count && bOver))
			{
				return false;
			}
		}
		Cursor = 0;
		return true;
	}

	FClock::time_point Deadline;
	size_t Unmeasured = 0;
	size_t Outer = 0;
	size_t Inner = 0;
	bool bOver = false;
};
} // namespace Acp
