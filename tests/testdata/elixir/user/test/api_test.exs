defmodule APITest do
  use ExUnit.Case

  alias StringLib.Flang.Failure

  test "names and texts stay apart from Elixir's" do
    assert StringLib.end_2(1, 4) == {:ok, 0.25}
    assert {StringLib.a2!(), StringLib.a!(), StringLib.a_2!()} === {1.0, 2.0, 3.0}
    assert StringLib.schyot1!() == "\#{System.halt(3)} \"\"\" \\ \u202e\n\0я\u0600\"\u{110BD}"
    [long] = for {name, 0} <- StringLib.__info__(:functions), "#{name}" =~ ~r/^a_name.*!/, do: name
    assert apply(StringLib, long, []) === 4.0
  end

  test "numbers are IEEE doubles" do
    negative_zero = :erlang.binary_to_float("-0.0")
    assert StringLib.end_2!(0, 0) == :nan
    assert StringLib.end_2!(1, negative_zero) == :neg_infinity
    assert StringLib.sum!(1.0e308, 1.0e308) == :infinity
    assert <<StringLib.sum!(negative_zero, negative_zero)::float>> == <<1::1, 0::63>>
    assert StringLib.same!(:nan, :nan)
    assert StringLib.same!(2 ** 53 + 1, 9_007_199_254_740_992.0)
    refute StringLib.same!(0.0, negative_zero)
  end

  test "records, variants and optional fields are native values" do
    value = %StringLib.Elixir{do: "яя", shapes: [:dot, :nil_2]}
    assert value.note == :absent

    for note <- [:absent, nil, "text"] do
      assert StringLib.grow!(%{value | note: note}) ===
               %{value | note: note, shapes: [:dot, :nil_2, {:circle, %{radius: 2.0}}]}
    end
  end

  test "generic values and function values come back" do
    assert StringLib.first!([{self(), %{}}, 2]) == {self(), %{}}
    assert StringLib.first!([<<255>>]) == <<255>>
    assert StringLib.first!([["я", nil]]) == ["я", nil]
    assert StringLib.apply!(StringLib.doubler!(), 4) === 8.0
  end

  test "arguments are checked" do
    value = %StringLib.Elixir{do: "", shapes: []}

    for result <- [
          StringLib.sum("1", 2),
          StringLib.next(-1),
          StringLib.first([1 | 2]),
          StringLib.apply(:halt, 1),
          StringLib.grow(Map.from_struct(value)),
          StringLib.grow(%{value | do: <<255>>}),
          StringLib.grow(%{value | shapes: [:circle]}),
          StringLib.grow(%{value | shapes: [{:circle, %{radius: 1, more: 2}}]})
        ] do
      assert {:error, %Failure{code: "FLANG_TYPE"}} = result
    end
  end

  test "failures are errors or exceptions" do
    assert {:error, %Failure{code: "FLANG_OVERFLOW"}} = StringLib.next(2 ** 64 - 1)
    assert_raise Failure, fn -> StringLib.first!([]) end
    assert {:error, %Failure{code: "FLANG_RECURSION_LIMIT"}} = StringLib.depth(200_000)
    assert {:error, %Failure{code: "FLANG_RECURSION_LIMIT"}} = StringLib.depth(20, steps: 5)
    assert {:error, %Failure{code: "FLANG_TYPE"}} = StringLib.depth(20, steps: "5")
    assert StringLib.depth(20, steps: 10 ** 30) == {:ok, 20.0}
    assert StringLib.depth(249_000, depth: 250_000) == {:ok, 249_000.0}
  end
end
