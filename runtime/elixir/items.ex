defmodule Flang.Items do
  @moduledoc false
  # flang's lists, which grow at both ends and know their length. One is two stacks, back to back.
  #
  # A stack is a chain of complete binary trees, of which only the first two may be equal in size
  # (a skew binary list). Pushing and popping take constant time, and a look-up logarithmic time.

  import Kernel, except: [length: 1]

  alias Flang.Number

  # A tree of one item is that item, and a larger one is {first, left, right}.
  @typep stack :: {size :: pos_integer(), tree :: term(), stack()} | nil

  # `dropped` counts the items at the bottom of the back stack that `tail` has passed.
  @type t ::
          {length :: non_neg_integer(), in_front :: non_neg_integer(), front :: stack(),
           back :: stack(), dropped :: non_neg_integer()}

  @empty {0, 0, nil, nil, 0}

  @compile {:inline, push: 2}

  @spec new(list()) :: t()
  def new([]), do: @empty

  def new(items) do
    count = Kernel.length(items)
    {count, count, stack(items), nil, 0}
  end

  defp stack([]), do: nil
  defp stack([item | rest]), do: push(stack(rest), item)

  @spec append(t(), list()) :: t()
  def append(list, items), do: :lists.foldl(&add(&2, &1), list, items)

  @spec room(Number.t()) :: t()
  def room(_size), do: @empty

  @spec length(t()) :: non_neg_integer()
  def length({count, _, _, _, _}), do: count

  @spec is_empty(t()) :: boolean()
  def is_empty({count, _, _, _, _}), do: count === 0

  @spec add(t(), term()) :: t()
  def add({0, _, _, _, _}, item), do: {1, 1, {1, item, nil}, nil, 0}

  def add({count, in_front, front, back, dropped}, item) do
    {count + 1, in_front, front, push(back, item), dropped}
  end

  @spec prepend(t(), term()) :: t()
  def prepend({count, in_front, front, back, dropped}, item) do
    {count + 1, in_front + 1, push(front, item), back, dropped}
  end

  @spec head(t()) :: term()
  def head({_, _, {1, item, _}, _, _}), do: item
  def head({_, _, {_, {item, _, _}, _}, _, _}), do: item
  def head({count, _, nil, back, _}), do: at(back, count - 1)

  @spec tail(t()) :: t()
  def tail({1, _, _, _, _}), do: @empty
  # A queue lets go of what it has passed, once that is most of what it holds.
  def tail({count, _, nil, _, dropped} = list) when dropped > count, do: new(tl(to_list(list)))
  def tail({count, _, nil, back, dropped}), do: {count - 1, 0, nil, back, dropped + 1}

  def tail({count, in_front, front, back, dropped}),
    do: {count - 1, in_front - 1, pop(front), back, dropped}

  @spec item(t(), Number.t(), integer()) :: term()
  def item({count, in_front, front, back, _}, position, base) do
    offset = Number.offset(position, base)
    if offset < in_front, do: at(front, offset), else: at(back, count - 1 - offset)
  end

  # With no such position, the list stays as it is.
  @spec replace(t(), Number.t(), integer(), term()) :: t()
  def replace({count, in_front, front, back, dropped}, position, base, item)
      when is_integer(position) and position >= base and position - base < count do
    offset = position - base

    if offset < in_front,
      do: {count, in_front, put(front, offset, item), back, dropped},
      else: {count, in_front, front, put(back, count - 1 - offset, item), dropped}
  end

  def replace(list, _position, _base, _item), do: list

  @spec need_item(t(), Number.t(), integer(), String.t()) :: nil
  def need_item(list, position, base, site),
    do: Number.need_position(length(list), position, base, site)

  @spec fold(t(), sum, (term(), sum -> sum)) :: sum when sum: term()
  def fold(list, start, step), do: :lists.foldl(step, start, to_list(list))

  @spec is_sorted(t()) :: boolean()
  def is_sorted(list), do: sorted?(to_list(list))

  defp sorted?([a, b | rest]), do: Number.at_most(a, b) and sorted?([b | rest])
  defp sorted?(_), do: true

  @spec to_list(t()) :: list()
  def to_list({_, _, front, back, dropped}),
    do: downward(front, :lists.nthtail(dropped, upward(back, [])))

  defp downward(nil, later), do: later
  defp downward({size, tree, rest}, later), do: downward(size, tree, downward(rest, later))

  defp downward(1, item, later), do: [item | later]

  defp downward(size, {item, left, right}, later) do
    [item | downward(div(size, 2), left, downward(div(size, 2), right, later))]
  end

  defp upward(nil, later), do: later
  defp upward({size, tree, rest}, later), do: upward(rest, upward(size, tree, later))

  defp upward(1, item, later), do: [item | later]

  defp upward(size, {item, left, right}, later) do
    upward(div(size, 2), right, upward(div(size, 2), left, [item | later]))
  end

  defp push({size, left, {size, right, rest}}, item),
    do: {2 * size + 1, {item, left, right}, rest}

  defp push(stack, item), do: {1, item, stack}

  defp pop({1, _, rest}), do: rest
  defp pop({size, {_, left, right}, rest}), do: {div(size, 2), left, {div(size, 2), right, rest}}

  defp at({size, tree, _}, offset) when offset < size, do: at(size, tree, offset)
  defp at({size, _, rest}, offset), do: at(rest, offset - size)

  defp at(1, item, 0), do: item
  defp at(_, {item, _, _}, 0), do: item

  defp at(size, {_, left, right}, offset) do
    half = Bitwise.bsr(size, 1)
    if offset <= half, do: at(half, left, offset - 1), else: at(half, right, offset - 1 - half)
  end

  defp put({size, tree, rest}, offset, new) when offset < size,
    do: {size, put(size, tree, offset, new), rest}

  defp put({size, tree, rest}, offset, new), do: {size, tree, put(rest, offset - size, new)}

  defp put(1, _, 0, new), do: new
  defp put(_, {_, left, right}, 0, new), do: {new, left, right}

  defp put(size, {item, left, right}, offset, new) do
    half = Bitwise.bsr(size, 1)

    if offset <= half,
      do: {item, put(half, left, offset - 1, new), right},
      else: {item, left, put(half, right, offset - 1 - half, new)}
  end
end
