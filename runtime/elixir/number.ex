defmodule Flang.Number do
  @moduledoc false
  # IEEE doubles. The BEAM's floats have no NaN and no infinities, and `===` does not tell its two
  # zeros apart, so those are atoms. A whole number of less than 2^53 in size is always an integer.
  # Every double thus has one form, and `===` is flang's equality.

  alias Flang.Failure

  @type t :: number() | :nan | :infinity | :neg_infinity | :neg_zero

  @largest_exact 2 ** 53 - 1

  defguardp is_exact(x) when x <= @largest_exact and x >= -@largest_exact
  defguardp is_infinite(x) when x === :infinity or x === :neg_infinity
  defguardp is_zero(x) when x === 0 or x === :neg_zero

  @compile {:inline, of_float: 1}

  # Either zero becomes 0.
  @spec of_float(float()) :: number()
  def of_float(x) when is_exact(x) and trunc(x) == x, do: trunc(x)
  def of_float(x), do: x

  @spec plus(t(), t()) :: t()
  def plus(a, b) when is_integer(a) and is_integer(b) and is_exact(a + b), do: a + b

  def plus(a, b) when is_number(a) and is_number(b) do
    of_float(:erlang.float(a) + b)
  rescue
    ArithmeticError -> infinity(a < 0)
  end

  def plus(a, :neg_zero), do: a
  def plus(:neg_zero, b), do: b
  def plus(a, b) when is_number(b) or a === b, do: a
  def plus(a, b) when is_number(a), do: b
  def plus(_, _), do: :nan

  @spec minus(t(), t()) :: t()
  def minus(a, b) when is_integer(a) and is_integer(b) and is_exact(a - b), do: a - b
  def minus(a, b), do: plus(a, negate(b))

  defp negate(0), do: :neg_zero
  defp negate(x) when is_number(x), do: -x
  defp negate(:neg_zero), do: 0
  defp negate(:infinity), do: :neg_infinity
  defp negate(:neg_infinity), do: :infinity
  defp negate(:nan), do: :nan

  # A product, a quotient or a remainder is never -0.
  @spec times(t(), t()) :: t()
  def times(a, b) when is_integer(a) and is_integer(b) and is_exact(a * b), do: a * b

  def times(a, b) when is_number(a) and is_number(b) do
    of_float(:erlang.float(a) * b)
  rescue
    ArithmeticError -> infinity(a, b)
  end

  def times(a, b) when a === :nan or b === :nan, do: :nan
  def times(a, b) when not is_infinite(a) and not is_infinite(b), do: 0
  def times(a, b) when is_zero(a) or is_zero(b), do: :nan
  def times(a, b), do: infinity(a, b)

  @spec divide(t(), t()) :: t()
  def divide(a, b) when is_number(a) and is_number(b) and b !== 0 do
    of_float(a / b)
  rescue
    ArithmeticError -> infinity(a, b)
  end

  def divide(a, b) when a === :nan or b === :nan, do: :nan

  def divide(a, b) when (is_zero(a) and is_zero(b)) or (is_infinite(a) and is_infinite(b)),
    do: :nan

  def divide(a, b) when is_infinite(a) or is_zero(b), do: infinity(a, b)
  def divide(_, _), do: 0

  @spec modulo(t(), t()) :: t()
  def modulo(_, b) when is_zero(b) or b === :nan, do: :nan
  def modulo(a, b) when is_integer(a) and is_integer(b), do: rem(a, b)
  def modulo(a, b) when is_number(a) and is_number(b), do: of_float(:math.fmod(a, b))
  def modulo(a, _) when is_number(a), do: a
  def modulo(:neg_zero, _), do: 0
  def modulo(_, _), do: :nan

  @spec percent(t(), t()) :: t()
  def percent(rate, amount), do: times(divide(rate, 100), amount)

  defp infinity(a, b), do: infinity(negative?(a) != negative?(b))
  defp infinity(true), do: :neg_infinity
  defp infinity(false), do: :infinity

  defp negative?(x), do: x === :neg_zero or less(x, 0)

  @spec less(t(), t()) :: boolean()
  def less(a, b) when is_number(a) and is_number(b), do: a < b
  def less(a, b), do: a !== :nan and b !== :nan and rank(a) < rank(b)

  @spec at_most(t(), t()) :: boolean()
  def at_most(a, b) when is_number(a) and is_number(b), do: a <= b
  def at_most(a, b), do: a !== :nan and b !== :nan and rank(a) <= rank(b)

  @spec greater(t(), t()) :: boolean()
  def greater(a, b), do: less(b, a)

  @spec at_least(t(), t()) :: boolean()
  def at_least(a, b), do: at_most(b, a)

  defp rank(:neg_infinity), do: {-1, 0}
  defp rank(:infinity), do: {1, 0}
  defp rank(:neg_zero), do: {0, 0}
  defp rank(x), do: {0, x}

  @spec in_range(t(), t(), t()) :: boolean()
  def in_range(x, low, high), do: at_most(low, x) and at_most(x, high) and whole?(x)

  defp whole?(x), do: not is_float(x) or not is_exact(x)

  # The integer that a number is, if it is one.
  @spec whole(t()) :: integer() | nil
  def whole(x) when is_integer(x), do: x
  def whole(x) when is_float(x) and not is_exact(x), do: trunc(x)
  def whole(:neg_zero), do: 0
  def whole(_), do: nil

  # The offset of a position that is known to be whole.
  @spec offset(t(), integer()) :: integer()
  def offset(:neg_zero, base), do: -base
  def offset(position, base) when is_integer(position), do: position - base

  @spec need_position(non_neg_integer(), t(), integer(), String.t()) :: nil
  def need_position(length, position, base, site) do
    at = whole(position)

    if at === nil or at < base or at - base >= length do
      message = "there is no position #{format(position)} in a length of #{length}"
      Failure.fail("FLANG_BUILTIN_ARGS", site, message)
    end
  end

  @spec need_fall(t(), t(), String.t(), String.t()) :: nil
  def need_fall(current, next, call, site) do
    if not less(next, current), do: bad_measure(current, next, "#{call} does not fall", site)
  end

  @spec need_countdown(t(), t(), String.t(), String.t()) :: nil
  def need_countdown(current, next, call, site) do
    need_fall(current, next, call, site)

    cond do
      less(next, 0) -> bad_measure(current, next, "#{call} becomes negative", site)
      whole?(next) -> nil
      true -> bad_measure(current, next, "#{call} is not whole", site)
    end
  end

  @spec bad_measure(t(), t(), String.t(), String.t()) :: no_return()
  defp bad_measure(current, next, fault, site) do
    Failure.fail("FLANG_MEASURE", site, "#{fault}: from #{format(current)} to #{format(next)}")
  end

  # As ECMAScript spells it.
  @spec format(t()) :: String.t()
  def format(x) when is_integer(x), do: Integer.to_string(x)
  def format(:neg_zero), do: "0"
  def format(:nan), do: "NaN"
  def format(:infinity), do: "Infinity"
  def format(:neg_infinity), do: "-Infinity"
  def format(x) when x < 0, do: "-" <> format(-x)

  def format(x) do
    [units, fraction | power] =
      :binary.split(:erlang.float_to_binary(x, [:short]), [".", "e"], [:global])

    significant = String.trim_leading(units <> fraction, "0")
    exponent = String.to_integer(List.first(power, "0"))

    place(
      String.trim_trailing(significant, "0"),
      byte_size(significant) - byte_size(fraction) + exponent
    )
  end

  # `point` is how many of the digits stand before the decimal point.
  defp place(<<first, rest::binary>>, point) when point > 21 or point < -5 do
    fraction = if rest == "", do: "", else: "." <> rest
    sign = if point > 0, do: "+", else: ""
    "#{<<first>>}#{fraction}e#{sign}#{point - 1}"
  end

  defp place(digits, point) when point <= 0, do: "0." <> String.duplicate("0", -point) <> digits

  defp place(digits, point) when point >= byte_size(digits),
    do: String.pad_trailing(digits, point, "0")

  defp place(digits, point) do
    <<units::binary-size(point), fraction::binary>> = digits
    units <> "." <> fraction
  end

  # Reads a decimal numeral. One that is too large gives an infinity.
  @spec parse(String.t()) :: t() | nil
  def parse("-" <> rest), do: with(x when x !== nil <- unsigned(rest), do: negate(x))
  def parse("+" <> rest), do: unsigned(rest)
  def parse(numeral), do: unsigned(numeral)

  defp unsigned(numeral) do
    case digits(numeral) do
      {units, "." <> rest} ->
        {fraction, rest} = digits(rest)
        if fraction != "", do: scaled("0#{units}.#{fraction}", rest)

      {units, rest} ->
        if units != "", do: scaled(units <> ".0", rest)
    end
  end

  defp scaled(mantissa, ""), do: nearest(mantissa)

  defp scaled(mantissa, <<e, exponent::binary>>) when e in ~c"eE" do
    if match?({_, ""}, Integer.parse(exponent)), do: nearest("#{mantissa}e#{exponent}")
  end

  defp scaled(_, _), do: nil

  defp nearest(numeral) do
    of_float(:erlang.binary_to_float(numeral))
  rescue
    ArgumentError -> :infinity
  end

  defp digits(text, count \\ 0) do
    case text do
      <<_::binary-size(count), digit, _::binary>> when digit in ?0..?9 -> digits(text, count + 1)
      <<found::binary-size(count), rest::binary>> -> {found, rest}
    end
  end
end
