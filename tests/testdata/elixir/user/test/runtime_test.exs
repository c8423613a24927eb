defmodule RuntimeTest do
  use ExUnit.Case

  alias Working.Flang.{Actor, Items, Runner, Tagged, Text}

  test "lists agree with Elixir's under random changes" do
    Enum.reduce(1..5000, {Items.new([]), []}, fn item, {list, model} ->
      assert {Items.to_list(list), Items.length(list)} == {model, length(model)}

      if model != [] do
        position = :rand.uniform(length(model))
        assert {Items.head(list), Items.item(list, position, 1)} == {hd(model), Enum.at(model, position - 1)}
      end

      case :rand.uniform(10) do
        1 -> {Items.prepend(list, item), [item | model]}
        n when n <= 6 or model == [] -> {Items.add(list, item), model ++ [item]}
        _ -> {Items.tail(list), tl(model)}
      end
    end)
  end

  test "a queue forgets what it has passed" do
    queue = Enum.reduce(1..10_000, Items.new([1, 2, 3]), &Items.tail(Items.add(&2, &1)))
    assert :erts_debug.flat_size(queue) < 100
  end

  test "a search does not match across two characters" do
    [text, part] = Enum.map(["\u0001\u0002\u0000", "\u0100\u0200"], &Text.new/1)
    assert :binary.match(text, part) != :nomatch
    refute Text.contains(text, part)
    assert Items.to_list(Text.split(text, part)) == [text]
  end

  test "a process that is killed from outside loses no message and repeats none" do
    # Tracing tells of each turn as it is handed out, and so of the actor to kill.
    Code.ensure_loaded!(Actor)
    :erlang.trace_pattern({Actor, :take_turn, 4}, true, [])
    :erlang.trace(:new_processes, true, [:call])
    run = Task.async(fn -> Runner.reply(~s({"run":"a long count","workers":"2","journal":"0"})) end)
    {reply, killed} = kill_actors(run.ref, MapSet.new())
    :erlang.trace(:new_processes, false, [:call])

    marks = Tagged.write({:list, for(left <- 500..1, do: {:string, Text.new("#{left}")})})
    assert reply =~ ~s(["Wide",#{marks}])
    assert reply =~ ~s("пробегов":"501")
    assert MapSet.size(killed) > 1
  end

  defp kill_actors(task, killed) do
    receive do
      {^task, reply} ->
        {reply, killed}

      {:trace, _, :call, {Actor, :take_turn, [actor | _]}} ->
        if MapSet.size(killed) < 50, do: Process.exit(actor, :kill)
        kill_actors(task, MapSet.put(killed, actor))
    end
  end
end
