defmodule Flang.Evaluation do
  @moduledoc false
  # Limits, constants and the failure of a turn.

  alias Flang.{Failure, Number, Text}

  # The steps that are left, and the limits of steps and of depth.
  @type meter :: {:atomics.atomics_ref(), integer(), integer()}

  @max_depth 1_000_000

  # The meter of a call from outside. A call knows only the depth that is left, so the process keeps
  # the limit for its message.
  @spec meter(integer(), integer()) :: meter()
  def meter(steps, depth) do
    limit = depth |> min(@max_depth) |> max(0)
    Process.put(__MODULE__, limit)
    {counter(steps), steps, limit}
  end

  @spec fresh_meter(meter()) :: meter()
  def fresh_meter({_left, steps, depth}), do: {counter(steps), steps, depth}

  @spec turn_meter(Number.t()) :: meter()
  def turn_meter(steps) do
    allowed = if is_integer(steps), do: steps, else: 2 ** 53
    {counter(allowed), 1_000_000, 10_000}
  end

  defp counter(steps) do
    left = :atomics.new(1, [])
    :atomics.put(left, 1, steps)
    left
  end

  @spec full_depth(meter()) :: integer()
  def full_depth({_left, _steps, depth}), do: depth

  @spec is_spent(meter()) :: boolean()
  def is_spent({left, _steps, _depth}), do: :atomics.get(left, 1) < 0

  @spec step(meter(), String.t()) :: nil
  def step({left, steps, _depth}, function) do
    if :atomics.sub_get(left, 1, 1) < 0 do
      fault = "the evaluation takes more steps than the limit of #{steps}, in «#{function}»"
      exceed("#{fault}; --max-steps sets it")
    end
  end

  # A walk over a value has no name.
  @spec deeper(integer(), String.t()) :: integer()
  def deeper(depth, _function) when depth > 1, do: depth - 1
  def deeper(_depth, ""), do: exceed("a value nests deeper than #{@max_depth}")

  def deeper(_depth, function) do
    fault = "calls nest deeper than the limit of #{Process.get(__MODULE__)}, in «#{function}»"
    exceed("#{fault}; --max-depth sets it, up to #{@max_depth}")
  end

  @spec exceed(String.t()) :: no_return()
  defp exceed(message), do: Failure.fail("FLANG_RECURSION_LIMIT", "", message)

  @spec same_reference(term(), term()) :: boolean()
  def same_reference(a, b), do: :erts_debug.same(a, b)

  # The function is the key, so a module that is loaded anew computes its constants anew.
  @spec constant((() -> value)) :: value when value: term()
  def constant(compute) do
    with :unknown <- :persistent_term.get(compute, :unknown) do
      :persistent_term.put(compute, compute.())
      :persistent_term.get(compute)
    end
  end

  # No supervisor may hide an unsound proof.
  @spec catching(atom(), (() -> tuple())) :: tuple()
  def catching(shape, turn) do
    turn.()
  rescue
    failure in Failure ->
      if failure.code == "FLANG_UNSOUND", do: reraise(failure, __STACKTRACE__)
      {shape, Text.new(failure.code)}
  end
end
