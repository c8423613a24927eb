defmodule Flang.Keeper do
  @moduledoc false
  # Working mode. The keeper holds the scheduler's world, and in it every mailbox, so those outlive
  # their processes. It hands turns to actors, which run side by side, and commits each as it ends.
  # Every execution is thus an interleaving of whole turns, in the order of their commits.

  use GenServer

  alias Flang.{Actor, Failure, Links, Services, Tree}

  @enforce_keys [:session, :title, :workers, :turns_left, :links]
  defstruct @enforce_keys ++
              [
                :owner,
                :tree,
                :epoch,
                :alarm,
                actors: %{},
                waiting: :queue.new(),
                busy: 0,
                dropped: 0,
                has_escaped: false
              ]

  @type t :: %__MODULE__{}

  # The longest that one timer of the BEAM can wait.
  @longest_wait 0xFFFF_FFFF

  # The caller is sent {keeper, {:ok, report} | {:error, failure}} when the run ends, and just before
  # it {keeper, {:lost, counts}}.
  @spec start(t()) :: {pid(), reference()}
  def start(keeper) do
    {:ok, started} = :gen_server.start_monitor(__MODULE__, %{keeper | owner: self()}, [])
    started
  end

  @spec report(pid()) :: :ok
  def report(keeper), do: GenServer.cast(keeper, :report)

  @spec finish(pid()) :: :ok
  def finish(keeper), do: GenServer.cast(keeper, :finish)

  @impl true
  def init(keeper) do
    Process.monitor(keeper.owner)
    if not Links.alone?(keeper.links), do: Process.register(self(), __MODULE__)
    outline = Services.call("outline", [])

    keeper = %{
      keeper
      | tree: Tree.start_link(outline),
        epoch: System.monotonic_time(:millisecond)
    }

    {:ok, Enum.reduce(outline, keeper, &catch_up(&2, &1["name"])), {:continue, :begin}}
  end

  @impl true
  def handle_continue(:begin, keeper), do: go_on(keeper)

  @impl true
  def handle_call({:greet, node, program, pid}, _from, keeper) do
    if program == Links.program() do
      send(self(), {:dialled, node, {:ok, pid}})
      {:reply, {:ok, self()}, keeper}
    else
      {:reply, :another_program, keeper}
    end
  end

  @impl true
  def handle_cast(:report, keeper) do
    send(keeper.owner, {self(), {:so_far, outcome(keeper)}})
    {:noreply, keeper}
  end

  def handle_cast(:finish, keeper), do: stop(keeper, {:ok, outcome(keeper)})

  @impl true
  def handle_info({:finished, name, ticket, outcome}, keeper) do
    case keeper.actors do
      %{^name => %{turn: ^ticket} = actor} ->
        keeper = %{
          put(keeper, name, %{actor | turn: nil})
          | busy: keeper.busy - 1,
            turns_left: keeper.turns_left - 1
        }

        keeper |> change("commit", [name, outcome]) |> go_on()

      # A supervisor has cut the turn short, and its message is still in the mailbox.
      _ ->
        {:noreply, keeper}
    end
  end

  def handle_info({:started, name, pid}, keeper) do
    case keeper.actors do
      %{^name => %{pid: known} = actor} when known != pid ->
        if Process.alive?(known) or not Process.alive?(pid),
          do: {:noreply, keeper},
          else:
            keeper |> release(name) |> put(name, fresh(actor, pid)) |> catch_up(name) |> go_on()

      _ ->
        {:noreply, keeper}
    end
  end

  def handle_info({:timeout, timer, :alarm}, %{alarm: {_, timer}} = keeper) do
    %{keeper | alarm: nil} |> change("ring", []) |> go_on()
  end

  def handle_info({:timeout, _cancelled, :alarm}, keeper), do: {:noreply, keeper}
  def handle_info({:broken, failure}, keeper), do: stop(keeper, {:error, failure})

  def handle_info({:mail, name, message}, keeper) do
    case Services.call("receive", [keeper.session, name, message]) do
      {"Some", %{"value" => session}} ->
        %{keeper | session: session} |> catch_up(name) |> go_on()

      {"None", _} ->
        IO.puts(
          :stderr,
          "a message from another node is lost: «#{name}» is dead, or its mailbox is full"
        )

        {:noreply, %{keeper | dropped: keeper.dropped + 1}}
    end
  end

  def handle_info({:dialled, node, answer}, keeper),
    do: relink(keeper, Links.dialled(keeper.links, node, answer))

  def handle_info({:DOWN, monitor, :process, _, _}, keeper) do
    case Links.lost(keeper.links, monitor) do
      nil ->
        stop(
          keeper,
          {:error,
           %Failure{code: "FLANG_PROCESS", message: "a supervisor was ended from outside"}}
        )

      news ->
        relink(keeper, news)
    end
  end

  defp relink(keeper, {:down, names, links}),
    do: %{keeper | links: links} |> change("cut off", [names]) |> go_on()

  defp relink(keeper, {:look, names, links}),
    do: names |> Enum.reduce(%{keeper | links: links}, &catch_up(&2, &1)) |> go_on()

  defp clock(keeper), do: System.monotonic_time(:millisecond) - keeper.epoch

  defp change(keeper, service, arguments) do
    change = Services.call(service, [keeper.session | arguments] ++ [clock(keeper)])
    keeper = %{keeper | session: change["session"], has_escaped: change["has-escaped"]}
    keeper = Enum.reduce(change["treated"], keeper, &retire(&2, &1))
    keeper = Enum.reduce(change["treated"] ++ change["touched"], keeper, &catch_up(&2, &1))
    set_alarm(keeper, change["alarm"])
  end

  defp set_alarm(%{alarm: {due, _}} = keeper, {"Some", %{"value" => due}}), do: keeper

  defp set_alarm(%{alarm: {_, timer}} = keeper, alarm) do
    _ = :erlang.cancel_timer(timer)
    set_alarm(%{keeper | alarm: nil}, alarm)
  end

  defp set_alarm(keeper, {"None", _}), do: keeper

  defp set_alarm(keeper, {"Some", %{"value" => due}}) do
    wait =
      case due do
        :infinity -> @longest_wait
        due when is_number(due) -> (ceil(due) - clock(keeper)) |> max(0) |> min(@longest_wait)
        _past -> 0
      end

    %{keeper | alarm: {due, :erlang.start_timer(wait, self(), :alarm)}}
  end

  # Makes the BEAM agree with what the world says of one process.
  defp catch_up(keeper, name) do
    look = Services.call("look", [keeper.session, name])

    if Links.remote?(keeper.links, name),
      do: forward(keeper, name, look),
      else: tend(keeper, name, look)
  end

  defp forward(keeper, _name, {"Dead", _}), do: keeper

  defp forward(keeper, name, {"Alive", _}) do
    case Links.reach(keeper.links, name) do
      {nil, links} ->
        %{keeper | links: links}

      {peer, _} ->
        %{"session" => session, "messages" => messages} =
          Services.call("collect", [keeper.session, name])

        Enum.each(messages, &Links.post(peer, name, &1))
        %{keeper | session: session}
    end
  end

  defp tend(keeper, name, {"Dead", _}), do: retire(keeper, name)

  defp tend(
         keeper,
         name,
         {"Alive", %{"position" => position, "kind" => kind, "next" => next}} = look
       ) do
    case {keeper.actors[name], next} do
      {%{position: ^position, turn: nil} = actor, {"Some", _}} ->
        %{put(keeper, name, %{actor | turn: :waiting}) | waiting: :queue.in(name, keeper.waiting)}

      {%{position: ^position}, _} ->
        keeper

      _absent_or_succeeded ->
        keeper = retire(keeper, name)

        actor =
          fresh(%{position: position, kind: kind}, Tree.start_actor(keeper.tree, name, kind))

        keeper |> put(name, actor) |> tend(name, look)
    end
  end

  # `turn` is nil, :waiting, or the ticket of the turn that is under way.
  defp fresh(actor, pid), do: Map.merge(actor, %{pid: pid, turn: nil, has_state: false})

  defp put(keeper, name, actor), do: %{keeper | actors: Map.put(keeper.actors, name, actor)}

  defp retire(keeper, name) do
    case keeper.actors do
      %{^name => actor} ->
        _ = Tree.stop_actor(keeper.tree, name, actor.kind, actor.pid)
        release(keeper, name)

      _ ->
        keeper
    end
  end

  # Its name may stay in the queue, where it is passed over.
  defp release(keeper, name) do
    {actor, actors} = Map.pop!(keeper.actors, name)
    %{keeper | actors: actors, busy: keeper.busy - if(is_reference(actor.turn), do: 1, else: 0)}
  end

  defp go_on(%{has_escaped: true} = keeper), do: stop(keeper, {:ok, outcome(keeper)})

  defp go_on(keeper) do
    case :queue.out(keeper.waiting) do
      {{:value, name}, rest} ->
        cond do
          not match?(%{turn: :waiting}, keeper.actors[name]) ->
            go_on(%{keeper | waiting: rest})

          keeper.busy < min(keeper.workers, keeper.turns_left) ->
            go_on(begin_turn(%{keeper | waiting: rest}, name))

          keeper.busy == 0 ->
            stop(keeper, {:ok, outcome(keeper)})

          true ->
            {:noreply, keeper}
        end

      {:empty, _} ->
        is_over = keeper.busy == 0 and keeper.alarm == nil and Links.alone?(keeper.links)
        if is_over, do: stop(keeper, {:ok, outcome(keeper)}), else: {:noreply, keeper}
    end
  end

  defp begin_turn(keeper, name) do
    {"Alive", %{"state" => state, "next" => {"Some", %{"value" => message}}}} =
      Services.call("look", [keeper.session, name])

    actor = Map.fetch!(keeper.actors, name)
    ticket = make_ref()
    Actor.take_turn(actor.pid, ticket, if(not actor.has_state, do: state), message)
    %{put(keeper, name, %{actor | turn: ticket, has_state: true}) | busy: keeper.busy + 1}
  end

  defp outcome(keeper) do
    is_cut_short = Enum.any?(keeper.actors, fn {_, actor} -> actor.turn != nil end)

    Services.call("close", [
      keeper.session,
      keeper.title,
      Links.elsewhere(keeper.links),
      is_cut_short,
      keeper.workers
    ])
  end

  defp losses(keeper) do
    mail =
      for name <- Map.keys(keeper.actors) ++ Links.elsewhere(keeper.links) do
        length(Services.call("collect", [keeper.session, name])["messages"])
      end

    %{dropped: keeper.dropped, mail: Enum.sum(mail), has_timers: keeper.alarm != nil}
  end

  defp stop(keeper, result) do
    Tree.stop(keeper.tree)
    send(keeper.owner, {self(), {:lost, losses(keeper)}})
    send(keeper.owner, {self(), result})
    {:stop, :normal, keeper}
  end
end
