defmodule Flang.Opaque do
  @moduledoc """
  A function value with captures, or a value of the wildcard type. It can only be passed back.
  """

  @enforce_keys [:type, :value]
  defstruct [:type, :value]

  @type t :: %__MODULE__{type: atom(), value: tuple()}
end
