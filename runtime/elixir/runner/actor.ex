defmodule Flang.Actor do
  @moduledoc false
  # One flang process. It calls its handler on the messages that the keeper hands it, one at a time.
  #
  # It has no state until its first turn brings one. So OTP may restart one that was killed from
  # outside, and it goes on from its last finished turn.

  use GenServer

  alias Flang.{Failure, Services}

  @spec start_link({pid(), String.t(), pos_integer()}) :: GenServer.on_start()
  def start_link(identity), do: GenServer.start_link(__MODULE__, identity)

  @spec take_turn(pid(), reference(), Services.handle() | nil, Services.handle()) :: :ok
  def take_turn(actor, ticket, state, message),
    do: GenServer.cast(actor, {:turn, ticket, state, message})

  @impl true
  def init({keeper, name, kind}) do
    send(keeper, {:started, name, self()})
    {:ok, %{keeper: keeper, name: name, kind: kind, state: nil}}
  end

  @impl true
  def handle_cast({:turn, ticket, state, message}, actor) do
    case Failure.attempt(fn ->
           Services.call("handle", [actor.kind, state || actor.state, message])
         end) do
      {:ok, %{"state" => state, "outcome" => outcome}} ->
        send(actor.keeper, {:finished, actor.name, ticket, outcome})
        {:noreply, %{actor | state: state}}

      {:error, failure} ->
        send(actor.keeper, {:broken, failure})
        {:noreply, actor}
    end
  end
end
