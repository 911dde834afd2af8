<?php
// Prints the settings of each MediaWiki language as JSON, without its fallbacks applied.
$root = $argv[1];
require "$root/includes/AutoLoader.php";
require "$root/includes/Defines.php";

function variablesOf( string $file ): array {
	require $file;
	return get_defined_vars();
}

$functionWords = variablesOf( "$root/extensions/ParserFunctions/ParserFunctions.i18n.magic.php" )['magicWords'];
$languages = [];
foreach ( glob( "$root/languages/messages/Messages*.php" ) as $file ) {
	$code = strtolower( strtr( substr( basename( $file, '.php' ), strlen( 'Messages' ) ), '_', '-' ) );
	$settings = variablesOf( $file );
	$settings['magicWords'] = ( $settings['magicWords'] ?? [] ) + ( $functionWords[$code] ?? [] );
	$settings['autonym'] = MediaWiki\Languages\Data\Names::$names[$code] ?? null;
	$languages[$code] = $settings;
}
echo json_encode( $languages, JSON_THROW_ON_ERROR | JSON_INVALID_UTF8_SUBSTITUTE );
