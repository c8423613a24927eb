defmodule Flang.Tagged do
  @moduledoc false
  # Wires in the tagged JSON of the runner protocol.

  alias Flang.{Failure, JSON, Number, Text, Wire}

  @spec read(JSON.t()) :: Wire.t()
  def read(nil), do: {:null, nil}
  def read(value) when is_boolean(value), do: {:boolean, value}
  def read(object) when is_map(object), do: tagged(Enum.sort(object))
  def read(_), do: malformed()

  defp tagged([{"n", digits}]) when is_binary(digits), do: {:number, number(digits)}
  defp tagged([{"s", string}]) when is_binary(string), do: {:string, Text.new(string)}
  defp tagged([{"l", items}]) when is_list(items), do: {:list, Enum.map(items, &read/1)}
  defp tagged([{"r", fields}]) when is_list(fields), do: {:record, fields(fields)}
  defp tagged([{"v", name}]) when is_binary(name), do: {:variant, {name, []}}

  defp tagged([{"f", fields}, {"v", name}]) when is_binary(name),
    do: {:variant, {name, fields(fields)}}

  defp tagged([{"v", digits}, {"w", type}]) when is_binary(digits) and is_binary(type),
    do: {:word, {type, digits}}

  defp tagged(_), do: malformed()

  defp number("NaN"), do: :nan
  defp number("Infinity"), do: :infinity
  defp number("-Infinity"), do: :neg_infinity

  defp number(digits) do
    number = Number.parse(digits)
    if number in [nil, :infinity, :neg_infinity], do: malformed(), else: number
  end

  defp fields(nil), do: []
  defp fields(pairs) when is_list(pairs), do: Enum.reduce(pairs, [], &field/2)
  defp fields(_), do: malformed()

  defp field([name, value], earlier) when is_binary(name) do
    if List.keymember?(earlier, name, 0),
      do: Failure.fail("FLANG_TYPE", "", "the field #{name} is given twice")

    [{name, read(value)} | earlier]
  end

  defp field(_, _), do: malformed()

  @spec malformed() :: no_return()
  defp malformed, do: Failure.fail("CLI", "", "an argument is not in tagged JSON")

  @spec write(Wire.t()) :: iodata()
  def write({:null, nil}), do: "null"
  def write({:boolean, value}), do: Atom.to_string(value)
  def write({:number, :neg_zero}), do: ~s({"n":"-0"})
  def write({:number, number}), do: [~s({"n":"), Number.format(number), ~s("})]
  def write({:string, text}), do: [~s({"s":), JSON.quoted(Text.to_utf8(text)), ?}]

  def write({:word, {type, digits}}),
    do: [~s({"w":), JSON.quoted(type), ~s(,"v":), JSON.quoted(digits), ?}]

  def write({:list, items}), do: [~s({"l":[), Enum.map_intersperse(items, ?,, &write/1), "]}"]
  def write({:record, fields}), do: [~s({"r":), pairs(fields), ?}]

  def write({:variant, {name, fields}}),
    do: [~s({"v":), JSON.quoted(name), ~s(,"f":), pairs(fields), ?}]

  defp pairs(fields) do
    written =
      for {name, value} <- Enum.reverse(fields), do: [?[, JSON.quoted(name), ?,, write(value), ?]]

    [?[, Enum.intersperse(written, ?,), ?]]
  end
end
