defmodule Flang.Wire do
  @moduledoc false
  # An untyped value on its way in or out. Reading fails with FLANG_TYPE, and names the place.

  alias Flang.{Failure, Items, Number, Tagged, Text, Word}

  # The last field comes first.
  @type fields :: [{String.t(), t()}]

  @type t ::
          {:null, nil}
          | {:boolean, boolean()}
          | {:number, Number.t()}
          | {:string, Text.t()}
          | {:word, {type :: String.t(), digits :: String.t()}}
          | {:list, [t()]}
          | {:record, fields()}
          | {:variant, {String.t(), fields()}}
          | {:handle, term()}

  @type type :: :null | :boolean | :number | :string | :list | Word.type()

  @spec from_wire(t(), String.t(), type()) :: term()
  def from_wire(wire, place, :list), do: Items.new(need(wire, :list, place))

  def from_wire(wire, place, type) when type in [:null, :boolean, :number, :string],
    do: need(wire, type, place)

  def from_wire(wire, place, type) do
    {name, digits} = need(wire, :word, place)

    with {value, ""} <- Integer.parse(digits),
         true <- name == Atom.to_string(type) and Word.fits?(value, type) do
      value
    else
      _ -> fail("#{place}: expected #{type}, got #{name} #{digits}")
    end
  end

  defp need({kind, content}, kind, _place), do: content

  defp need({other, _}, kind, place),
    do: fail("#{place}: expected #{title(kind)}, got #{title(other)}")

  defp title(:null), do: "null"
  defp title(kind), do: "a #{kind}"

  @spec fail(String.t()) :: no_return()
  defp fail(message), do: Failure.fail("FLANG_TYPE", "", message)

  @spec to_wire(term(), type()) :: t()
  def to_wire(list, :list), do: {:list, Items.to_list(list)}
  def to_wire(_blank, :null), do: {:null, nil}
  def to_wire(value, type) when type in [:boolean, :number, :string], do: {type, value}
  def to_wire(word, type), do: {:word, {Atom.to_string(type), Integer.to_string(word)}}

  @spec to_handle(term()) :: t()
  def to_handle(value), do: {:handle, value}

  @spec from_handle(t(), String.t()) :: term()
  def from_handle(wire, place), do: need(wire, :handle, place)

  @spec new_wire_record() :: t()
  def new_wire_record, do: {:record, []}

  @spec new_wire_variant(String.t()) :: t()
  def new_wire_variant(name), do: {:variant, {name, []}}

  @spec wire_with(t(), String.t(), t()) :: t()
  def wire_with({:record, fields}, name, value), do: {:record, [{name, value} | fields]}

  def wire_with({:variant, {own, fields}}, name, value),
    do: {:variant, {own, [{name, value} | fields]}}

  @spec wire_is_null(t()) :: boolean()
  def wire_is_null({kind, _}), do: kind === :null

  @spec wire_is_scalar(t()) :: boolean()
  def wire_is_scalar({kind, _}), do: kind not in [:list, :record, :variant, :handle]

  @spec wire_variant(t(), String.t()) :: Text.t()
  def wire_variant(wire, place), do: wire |> need(:variant, place) |> elem(0) |> Text.new()

  @spec need_record(t(), String.t(), [String.t()]) :: nil
  def need_record(wire, place, names),
    do: need_fields({:record, need(wire, :record, place)}, place, names)

  @spec need_fields(t(), String.t(), [String.t()]) :: nil
  def need_fields(wire, place, names) do
    case for {name, _} <- fields(wire), name not in names, do: name do
      [] -> nil
      strangers -> fail("#{place}: its type has no field #{List.last(strangers)}")
    end
  end

  defp fields({:record, fields}), do: fields
  defp fields({:variant, {_, fields}}), do: fields
  defp fields(_), do: []

  @spec wire_has(t(), String.t()) :: boolean()
  def wire_has(wire, name), do: List.keymember?(fields(wire), name, 0)

  @spec wire_field(t(), String.t(), String.t()) :: t()
  def wire_field(wire, name, place) do
    case List.keyfind(fields(wire), name, 0) do
      {_, value} -> value
      nil -> fail("#{place} is missing")
    end
  end

  @spec to_text(t()) :: Text.t()
  def to_text({:string, text}), do: text
  def to_text({:word, {_, digits}}), do: Text.new(digits)
  def to_text({_, scalar}), do: Text.to_text(scalar)

  @spec to_tagged(t()) :: Text.t()
  def to_tagged(wire), do: wire |> Tagged.write() |> IO.iodata_to_binary() |> Text.new()

  # The order of fields does not count.
  @spec same(t(), t()) :: boolean()
  def same({:list, a}, {:list, b}),
    do: length(a) === length(b) and Enum.all?(Enum.zip_with(a, b, &same/2))

  def same({:variant, {name, a}}, {:variant, {name, b}}), do: same({:record, a}, {:record, b})

  def same({:record, a}, {:record, b}) do
    {names, values} = Enum.unzip(List.keysort(a, 0))
    {other_names, other_values} = Enum.unzip(List.keysort(b, 0))
    names === other_names and same({:list, values}, {:list, other_values})
  end

  def same(a, b), do: a === b
end
