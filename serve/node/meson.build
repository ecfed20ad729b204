# The local node.
sources += files(
  'api/accounts.c',
  'api/blocks.c',
  'api/call.c',
  'api/controls.c',
  'api/events.c',
  'api/faucet.c',
  'api/general.c',
  'api/listings.c',
  'api/page.c',
  'api/profiles.c',
  'api/routes.c',
  'api/state.c',
  'api/step_bcs.c',
  'api/step_json.c',
  'api/steps.c',
  'api/submissions.c',
  'api/transactions.c',
  'chain/blocks.c',
  'chain/faucet.c',
  'chain/index.c',
  'chain/journal.c',
  'chain/keys.c',
  'chain/ledger.c',
  'chain/mempool.c',
  'chain/step.c',
  'chain/submit.c',
  'http/guard.c',
  'http/listener.c',
  'http/message.c',
  'http/microhttpd.c',
  'http/server.c',
  'localnet.c',
)

# Only its header is needed to build: see http/microhttpd.h.
libraries += dependency('libmicrohttpd', version: '>= 0.9.75').partial_dependency(compile_args: true)

# As in render/, each asset becomes a string literal in assets.h.
node_assets = configuration_data()
foreach path : ['assets/live.css', 'assets/live.html', 'assets/live.js', '../../render/assets/page.css']
  text = fs.read(path)
  foreach special : [['\\', '\\\\'], ['"', '\\"'], ['?', '\\?'], ['\n', '\\n']]
    text = text.replace(special[0], special[1])
  endforeach
  node_assets.set(fs.name(path).underscorify().to_upper(), '"' + text + '"')
endforeach
configure_file(output: 'assets.h', configuration: node_assets)
