defmodule Flang.Failure do
  @moduledoc """
  What an evaluation fails with. The code is stable, and the message is for people.
  """

  defexception [:code, :message]

  @type t :: %__MODULE__{code: String.t(), message: String.t()}

  @doc false
  @spec fail(String.t(), String.t(), String.t()) :: no_return()
  def fail(code, "", message), do: raise(%__MODULE__{code: code, message: message})
  # A file's name cannot start with a slash, so that marks the audit of a proved site.
  def fail(_code, "/" <> site, message), do: fail("FLANG_UNSOUND", "", "#{message} (at #{site})")
  def fail(code, site, message), do: fail(code, "", "#{message} (at #{site})")

  @doc false
  @spec need(boolean(), String.t(), String.t(), String.t()) :: nil
  def need(true, _code, _message, _site), do: nil
  def need(false, code, message, site), do: fail(code, site, message)

  @doc "Gives a failure as a value. Any other exception is the compiler's fault."
  @spec attempt((() -> value)) :: {:ok, value} | {:error, t()} when value: term()
  def attempt(evaluate) do
    {:ok, evaluate.()}
  rescue
    failure in __MODULE__ ->
      {:error, failure}

    other ->
      message = Exception.format(:error, other, __STACKTRACE__)
      {:error, %__MODULE__{code: "FLANG_INTERNAL", message: message}}
  end
end
