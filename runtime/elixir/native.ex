defmodule Flang.Native do
  @moduledoc """
  Checks and converts the values that cross the API.
  """

  alias Flang.{Evaluation, Failure, Items, Number, Opaque, Text, Word}

  @typedoc "A number. An argument may also be an integer."
  @type double :: float() | :nan | :infinity | :neg_infinity

  @typedoc "The steps that ordinary recursion may take in one call, and how deeply calls may nest."
  @type limits :: [steps: pos_integer(), depth: pos_integer()]

  @type result(value) :: {:ok, value} | {:error, Failure.t()}

  @typep type :: atom() | {:list, type()} | {:data, atom()}
  # A shape's name in the API, its tag in compiled code, and its fields.
  @typep shape :: {atom(), atom(), [{atom(), type()}]}
  @typep types :: %{atom() => {:record | :sum | :optional | :opaque, [shape()]}}

  @words [:i8, :i16, :i32, :i64, :u8, :u16, :u32, :u64]
  @unreal [:nan, :infinity, :neg_infinity]

  @doc false
  @spec call(types(), [{String.t(), type(), term()}], type(), limits(), function()) ::
          result(term())
  def call(types, arguments, returned, limits, entry) do
    Failure.attempt(fn ->
      values = for {place, type, value} <- arguments, do: inward(value, type, place, types)
      meter = Evaluation.meter(steps(limits[:steps]), limits[:depth])
      outward(entry.(values, meter), returned, types)
    end)
  end

  # The counter has 64 bits.
  defp steps(count) when is_integer(count), do: count |> max(0) |> min(2 ** 62)
  defp steps(other), do: refuse(other, "an integer", "steps")

  @doc false
  @spec unwrap(result(value)) :: value when value: term()
  def unwrap({:ok, value}), do: value
  def unwrap({:error, failure}), do: raise(failure)

  defp inward(nil, :null, _, _), do: nil
  defp inward(value, :boolean, _, _) when is_boolean(value), do: value
  defp inward(value, :number, _, _) when value in @unreal, do: value

  defp inward(value, :number, _, _) when is_integer(value),
    do: Number.parse(Integer.to_string(value))

  defp inward(value, :number, _, _) when is_float(value) do
    if <<value::float>> == <<1::1, 0::63>>, do: :neg_zero, else: Number.of_float(value)
  end

  defp inward(value, :string, place, _) when is_binary(value) do
    if String.valid?(value), do: Text.new(value), else: refuse(value, "valid UTF-8", place)
  end

  defp inward(value, word, place, _) when word in @words do
    if Word.fits?(value, word), do: value, else: refuse(value, word, place)
  end

  defp inward(items, {:list, type}, place, types) when length(items) >= 0 do
    Items.new(for item <- items, do: inward(item, type, place, types))
  end

  defp inward(items, :any, place, types) when length(items) >= 0 do
    {:list, for(item <- items, do: inward(item, :any, place, types))}
  end

  defp inward(value, :any, place, types) do
    kind = kind(value)
    {kind, if(kind == :handle, do: value, else: inward(value, kind, place, types))}
  end

  defp inward(%Opaque{type: name, value: value}, {:data, name}, _, _), do: value

  defp inward(value, {:data, name}, place, types) do
    {form, shapes} = Map.fetch!(types, name)

    with {public, given} <- open(value, form),
         {_, tag, fields} <- List.keyfind(shapes, public, 0),
         true <-
           map_size(given) == length(fields) and
             Enum.all?(fields, &is_map_key(given, elem(&1, 0))) do
      inner = fn field -> if form == :optional, do: place, else: "the field #{field}" end

      List.to_tuple([
        tag | for({field, type} <- fields, do: inward(given[field], type, inner.(field), types))
      ])
    else
      _ -> refuse(value, inspect(name), place)
    end
  end

  defp inward(value, {:list, _}, place, _), do: refuse(value, "a list", place)
  defp inward(value, :null, place, _), do: refuse(value, "nil", place)
  defp inward(value, type, place, _), do: refuse(value, "a #{type}", place)

  defp kind(nil), do: :null
  defp kind(value) when is_boolean(value), do: :boolean
  defp kind(value) when is_number(value) or value in @unreal, do: :number
  defp kind(value) when is_binary(value), do: if(String.valid?(value), do: :string, else: :handle)
  defp kind(_), do: :handle

  defp open(:absent, :optional), do: {:absent, %{}}
  defp open(nil, :optional), do: {:null, %{}}
  defp open(value, :optional), do: {:present, %{value: value}}
  defp open(%module{} = value, :record), do: {module, Map.from_struct(value)}
  defp open(name, form) when is_atom(name) and form != :record, do: {name, %{}}
  defp open({name, fields}, :sum) when is_map(fields), do: {name, fields}
  defp open(_, _), do: nil

  @spec refuse(term(), String.Chars.t(), String.t()) :: no_return()
  defp refuse(value, wanted, place) do
    Failure.fail(
      "FLANG_TYPE",
      "",
      "#{place}: expected #{wanted}, got #{inspect(value, limit: 8)}"
    )
  end

  defp outward(:neg_zero, :number, _), do: :erlang.binary_to_float("-0.0")
  defp outward(value, :number, _) when is_integer(value), do: :erlang.float(value)
  defp outward(text, :string, _), do: Text.to_utf8(text)

  defp outward(list, {:list, type}, types),
    do: for(item <- Items.to_list(list), do: outward(item, type, types))

  defp outward({:list, wires}, :any, types),
    do: for(wire <- wires, do: outward(wire, :any, types))

  defp outward({kind, value}, :any, types), do: outward(value, kind, types)

  defp outward(value, {:data, name}, types) do
    {form, shapes} = Map.fetch!(types, name)
    [tag | parts] = Tuple.to_list(value)

    case List.keyfind(shapes, tag, 1) do
      nil ->
        %Opaque{type: name, value: value}

      {public, _, fields} ->
        converted =
          Enum.zip_with(fields, parts, fn {field, type}, part ->
            {field, outward(part, type, types)}
          end)

        close(form, public, converted)
    end
  end

  defp outward(value, _, _), do: value

  defp close(:optional, :null, []), do: nil
  defp close(:optional, :present, value: value), do: value
  defp close(:record, module, fields), do: struct!(module, fields)
  defp close(_, name, []), do: name
  defp close(_, name, fields), do: {name, Map.new(fields)}
end
