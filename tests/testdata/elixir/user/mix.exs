defmodule User.MixProject do
  use Mix.Project

  def project do
    deps = [{:string_lib, path: "../library"}, {:working, path: "../working"}]
    [app: :user, version: "0.1.0", deps: deps]
  end
end
